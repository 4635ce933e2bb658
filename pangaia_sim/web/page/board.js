// The position: panes of figures and cards, with a spot over each part that means or does something.
import { $, add, addChoice, addSvg, addToken, fill, sentence } from "./dom.js";
import { distrust } from "./presses.js";

const verb = (action) => action.split(" ")[0];
let touching = false;
addEventListener("pointerdown", ({ pointerType }) => (touching = pointerType === "touch"), true);

function placeBeside(popup, element) {
  popup.hidden = false;
  const { left, width, top, bottom } = element.getBoundingClientRect();
  const within = (place, room) => `${Math.max(6, Math.min(room - 6, place))}px`;
  const fitsBelow = bottom + 14 + popup.offsetHeight < innerHeight;
  popup.style.left = within(left + (width - popup.offsetWidth) / 2, innerWidth - popup.offsetWidth);
  popup.style.top = within(fitsBelow ? bottom + 8 : top - popup.offsetHeight - 8, innerHeight - popup.offsetHeight);
}

function showTip(spot, choices, meaning) {
  if (!$("menu").hidden) return;
  $("tip").replaceChildren();
  for (const choice of choices) fill(add($("tip"), "div"), choice);
  if (meaning && choices.length === 0) add($("tip"), "div", meaning);
  if ($("tip").firstChild) placeBeside($("tip"), spot);
}

const hideTip = () => ($("tip").hidden = true);

// Returns the spot whose menu was open, if one was.
export function closeMenu() {
  const { opener } = $("menu");
  Object.assign($("menu"), { hidden: true, opener: null });
  hideTip();
  return opener;
}

function openMenu(spot, choices, play) {
  hideTip();
  $("menu").replaceChildren();
  for (const choice of choices)
    addChoice($("menu"), choice, play).classList.toggle("advised", choice.action === spot.dataset.advised);
  $("menu").opener = spot;
  placeBeside($("menu"), spot);
  ($("menu").querySelector(".advised") ?? $("menu").firstChild).focus({ preventScroll: true });
  distrust();
}

// Lets an element stand for some actions, and returns those that are legal.
function wire(element, { actions, meaning }, choices, on) {
  const legal = choices.filter(({ action }) => actions.includes(action));
  element.dataset.standsFor = actions.join("|");
  element.onpointerenter = element.onfocus = () => showTip(element, legal, meaning);
  element.onpointerleave = element.onblur = hideTip;
  if (legal.length === 0) {
    const likeliest = actions.find((name) => choices.some(({ action }) => verb(action) === verb(name))) ?? actions[0];
    element.onclick = () => $("menu").hidden && on.explain(meaning, choices.length > 0 && likeliest);
    return legal;
  }
  element.classList.add("legal");
  element.setAttribute("role", "button");
  element.setAttribute("tabindex", 0);
  element.setAttribute("aria-label", legal.map(({ words, sequel }) => [words, ...sequel].join("; then ")).join("; or "));
  element.dataset.actions = legal.map(({ action }) => action).join("|");
  element.onclick = (event) => {
    event.stopPropagation();
    // A finger cannot point, so its first tap only tells.
    if (legal.length > 1 || (touching && event.detail > 0)) openMenu(element, legal, on.play);
    else on.play(legal[0].action);
  };
  return legal;
}

// Clear of a space's name: at the foot of a square, and atop any other shape.
function addTag(svg, points, { tag, aside }, size) {
  const [across, down] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const x = (Math.min(...across) + Math.max(...across)) / 2;
  const y = points.length > 4 ? Math.min(...down) + 0.45 * size : Math.max(...down) - 0.6 * size;
  const width = size * (0.56 * tag.length + 0.5);
  const group = addSvg(svg, "g", { class: aside ? "tag faint" : "tag", "aria-hidden": true });
  addSvg(group, "rect", { x: x - width / 2, y: y - 0.6 * size, width, height: 1.2 * size, rx: 0.6 * size });
  addSvg(group, "text", { x, y: y + 0.36 * size, "font-size": size }).textContent = tag;
}

function drawFigure(parent, { area, svg: shapes, least, spots }, { choices, touched }, on) {
  const svg = addSvg(parent, "svg", { viewBox: area.join(" "), class: "figure" });
  svg.style.setProperty("--aspect", area[2] / area[3]);
  const [drawing, rims, top, words] = [true, true, false, true].map((mute) => addSvg(svg, "g", { "aria-hidden": mute }));
  drawing.innerHTML = shapes;
  words.append(...drawing.querySelectorAll("text")); // No frame covers them.
  for (const spot of spots) {
    const { points, actions, on_map } = spot;
    const element = addSvg(top, "polygon", { points, class: `spot ${on_map ? "space" : "card"}` });
    const legal = wire(element, spot, choices, on);
    element.classList.toggle("faint", legal.every(({ aside }) => aside));
    if (legal.some(({ aside }) => !aside)) addSvg(rims, "polygon", { points, class: `rim ${on_map ? "space" : "card"}` });
    if (on_map && legal[0]?.tag) addTag(words, points, legal[0], least);
    if (on_map && actions.includes(touched)) addSvg(rims, "polygon", { points, class: "touched" });
  }
}

function drawPane(parent, { title, note, seat, score, figures, rows }, scene, seats, on) {
  const pane = add(parent, "div", "", "pane");
  if (title) {
    const heading = add(pane, "h3");
    if (seat !== null) addToken(heading, seats, seat);
    add(heading, "b", title);
    add(heading, "span", [seats[seat]?.name, note].filter(Boolean).join(" · "));
    if (score !== null) add(add(heading, "small", "score "), "b", score);
  }
  if (seat !== null && seat === scene.mover) pane.style.setProperty("--frame", seats[seat].colour);
  for (const figure of figures) drawFigure(pane, figure, scene, on);
  for (const [heading, cards] of rows) {
    const row = add(pane, "div", "", "row");
    if (heading) add(row, "span", heading);
    for (const [name, meaning, action] of cards) {
      const card = add(row, "span", "", "chip");
      add(card, "b", name);
      if (meaning) card.append(`: ${meaning}`);
      if (action) wire(card, { actions: [action], meaning: "" }, scene.choices, on);
    }
  }
}

// `on.play` gets a legal action. `on.explain` gets a part's meaning, and the illegal action that it stands for.
export function drawBoard(scene, seats, on) {
  closeMenu();
  const isMap = ({ figures }) => figures.some(({ spots }) => spots.some(({ on_map }) => on_map));
  const [map, rest] = ["map", "panes"].map((id) => Object.assign(document.createElement("div"), { id }));
  for (const pane of scene.panes) drawPane(isMap(pane) || scene.panes.length === 1 ? map : rest, pane, scene, seats, on);
  $("board").replaceChildren(...[map, rest].filter((part) => part.firstChild));
}

// Between two people. Its button lies far from the one that cleared the screen.
export function drawCurtain(seat, lift) {
  closeMenu();
  $("board").replaceChildren();
  if (!seat) return;
  const button = add(add($("board"), "div", "", "curtain"), "button", `I have the ${seat.title}: show my view`, "choice");
  Object.assign(button, { id: "take", onclick: lift });
}

// In one column the page scrolls, and the spaces to click may have been left out of sight.
export function revealSpaces() {
  if (document.querySelector(".spot.legal.space")) $("map").scrollIntoView({ block: "nearest" });
}

// Marks whatever stands for the next of some actions, and more faintly for the later ones.
export function markPlan([next, ...later]) {
  for (const element of document.querySelectorAll("[data-stands-for]")) {
    const own = element.dataset.standsFor.split("|");
    element.classList.toggle("advised", next !== undefined && own.includes(next));
    element.classList.toggle("planned", !element.matches("button") && later.some((action) => own.includes(action)));
    element.dataset.advised = next ?? "";
  }
}
