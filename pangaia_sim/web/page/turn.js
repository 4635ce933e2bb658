// The panel that says whose turn it is, with a button for each move that is no space of the map.
import { markAdvised } from "./board.js";
import { $, add, addButton, percent, sentence } from "./dom.js";

export function say(standing, advice = "", buttons = []) {
  $("standing").textContent = standing;
  $("advice").textContent = advice;
  $("spaces").hidden = true;
  for (const id of ["mover", "latest", "notice", "hints", "choices"]) $(id).replaceChildren();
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

// A turn in words, less the beginning that it shares with another.
function besides(turn, other) {
  const [own, others] = [turn, other].map(({ words }) => words.split("; "));
  const shared = own.findIndex((part, index) => part !== others[index]);
  return shared > 1 ? `Begin alike, but then ${own.slice(shared).join("; ")}` : sentence(turn.words);
}

// Shows a hint's turns. The next action of the chosen one is marked, and `choose` picks another.
export function advise({ adviser, turns }, chosen, choose) {
  for (const id of ["latest", "advice", "notice", "hints"]) $(id).replaceChildren();
  const rated = turns[0].chance !== null;
  add($("hints"), "h3", rated ? `Your chance to win, says ${adviser}` : `${adviser} would play`);
  for (const turn of turns) {
    const button = addButton($("hints"), "", () => choose(turn), "line");
    button.setAttribute("aria-pressed", turn === chosen);
    if (rated) add(button, "b", percent(turn.chance));
    add(button, "span", besides(turn, chosen));
  }
  markAdvised(chosen.actions[0]);
}
