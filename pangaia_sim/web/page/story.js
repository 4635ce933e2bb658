// The game so far, in words.
import { $, add, addToken, sentence } from "./dom.js";

let shown = []; // Each line's entry as JSON, so that only what is new is added and read out.

export function tell({ story, seats, scene }, onclick) {
  const list = $("story");
  const entries = story.map((entry) => JSON.stringify(entry));
  const changed = shown.findIndex((entry, step) => entry !== entries[step]);
  while (changed >= 0 && list.children.length > changed) list.lastChild.remove();
  for (let step = list.children.length; step < story.length; step++) {
    const { round, seat, deed, consequences } = story[step];
    const item = Object.assign(add(list, "li"), { onclick: () => onclick(step) });
    if (round > 0 && round !== story[step - 1]?.round) item.dataset.round = `${sentence(scene.period)} ${round}`;
    if (seat !== null) addToken(item, seats, seat);
    add(item, "div", sentence(deed));
    for (const words of consequences) add(item, "div", sentence(words), "aside");
  }
  shown = entries;
}

export function point(step) {
  const list = $("story");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const item = list.children[step];
  if (!item) return;
  item.setAttribute("aria-current", "step");
  list.scrollTop = item.offsetTop - (list.clientHeight - item.offsetHeight) / 2;
}

export function introduce(seats) {
  $("seats").replaceChildren();
  seats.forEach(({ title, name }, seat) => {
    const chip = add($("seats"), "span");
    addToken(chip, seats, seat);
    add(chip, "span", `${sentence(title)}: ${name}`);
  });
}
