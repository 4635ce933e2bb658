// The panel that says whose turn it is, with a button for each move that is no space of the map.
import { $, add, addButton, addChoice, addToken, percent, sentence } from "./dom.js";

export function say(standing, advice = "", buttons = []) {
  $("standing").textContent = standing;
  $("advice").textContent = advice;
  $("spaces").hidden = true;
  for (const part of ["latest", "notice", "result", "hints", "choices"].map($)) part.replaceChildren();
  $("spaces").lastElementChild.replaceChildren();
  for (const [id, text, onclick] of buttons) addButton($("choices"), text, onclick, "choice").id = id;
  $("talk").scrollTop = 0;
}

export function notify(words) {
  $("notice").textContent = words;
  $("notice").scrollIntoView({ block: "nearest" });
}

export function offer({ choices, panes }, play) {
  const spots = panes.flatMap(({ figures }) => figures).flatMap(({ spots }) => spots);
  const onMap = new Set(spots.flatMap((spot) => (spot.on_map ? spot.actions : [])));
  const spaces = $("spaces").lastElementChild;
  for (const choice of choices) addChoice(onMap.has(choice.action) ? spaces : $("choices"), choice, play);
  const count = spaces.children.length;
  $("spaces").hidden = count === 0;
  $("spaces").firstElementChild.textContent = `List the ${count === 1 ? "move" : `${count} moves`} on the map`;
}

// What has happened since the player's last decision, scrolled to its end.
export function recap({ story, seats, viewer }) {
  const since = story.slice(Math.max(story.findLastIndex(({ seat }) => seat === viewer), 0));
  const lines = since.flatMap(({ seat, deed, consequences }) =>
    seat === viewer || seat === null ? consequences : [`${seats[seat].title}: ${deed}`, ...consequences]);
  $("latest").textContent = lines.map((words) => `${sentence(words)}.`).join(" ");
  $("latest").scrollTop = $("latest").scrollHeight;
}

export function showResult({ result: { parts, remarks }, seats }) {
  add($("result"), "p", remarks.join(" "));
  if (parts.length === 0) return;
  const table = add($("result"), "table");
  const head = add(table, "tr");
  add(head, "th");
  for (const seat of seats.keys()) addToken(add(head, "th"), seats, seat);
  for (const [name, points] of parts) {
    const row = add(table, "tr");
    for (const cell of [name, ...points]) add(row, "td", cell);
  }
}

// A turn in words, less the beginning that it shares with another.
function besides(turn, other) {
  const [own, others] = [turn, other].map(({ words }) => words.split("; "));
  const shared = own.findIndex((part, index) => part !== others[index]);
  return shared > 1 ? `Begin alike, but then ${own.slice(shared).join("; ")}` : sentence(turn.words);
}

// Shows some turns under a title. One is the player's plan, and `choose` picks another.
export function advise({ title, turns, chosen }, choose) {
  for (const id of ["latest", "notice", "hints"]) $(id).replaceChildren();
  add($("hints"), "h3", title);
  for (const turn of turns) {
    const button = addButton($("hints"), "", () => choose(turn), "line");
    button.setAttribute("aria-pressed", turn === chosen);
    if (turn.chance !== null) add(button, "b", percent(turn.chance));
    add(button, "span", besides(turn, chosen));
  }
}
