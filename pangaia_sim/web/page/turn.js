// The panel that says whose turn it is, with a button for each move that is no space of the map.
import { markAdvised } from "./board.js";
import { $, add, addButton, percent, sentence } from "./dom.js";

export function say(standing, advice = "", buttons = []) {
  $("standing").textContent = standing;
  $("advice").textContent = advice;
  $("spaces").hidden = true;
  for (const id of ["latest", "notice", "hints", "choices"]) $(id).replaceChildren();
  for (const [id, text, onclick] of buttons) addButton($("choices"), text, onclick, "choice").id = id;
  $("turn").scrollTop = 0;
}

export function offer({ choices, spots }, play) {
  const onMap = new Set(spots.flatMap((spot) => (spot.on_map ? spot.actions : [])));
  const spaces = $("spaces").lastElementChild;
  spaces.replaceChildren();
  for (const { action, words } of choices) {
    const button = addButton(onMap.has(action) ? spaces : $("choices"), sentence(words), () => play(action), "choice");
    button.dataset.actions = action;
  }
  const count = spaces.children.length;
  $("spaces").hidden = count === 0;
  $("spaces").firstElementChild.textContent = `List the ${count === 1 ? "move" : `${count} moves`} on the map`;
}

// Shows a hint's turns. The next action of the chosen one is marked, and `choose` picks another.
export function advise({ adviser, turns }, chosen, choose) {
  $("hints").replaceChildren();
  const rated = turns[0].chance !== null;
  add($("hints"), "h3", rated ? `The best turns, and your chance to win, by ${adviser}` : `${adviser} would play`);
  for (const turn of turns) {
    const button = addButton($("hints"), "", () => choose(turn), "line");
    button.setAttribute("aria-pressed", turn === chosen);
    if (rated) add(button, "b", percent(turn.chance));
    add(button, "span", sentence(turn.words));
  }
  markAdvised(chosen.actions[0]);
}
