// The picture, with a spot over each part that stands for an action.
import { $, add, addButton, addSvg, sentence } from "./dom.js";

export const narrow = matchMedia("(max-width: 720px)");
const verb = (action) => action.split(" ")[0];

function middle(points) {
  return [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
}

// A wide window shows the picture whole, and a narrow one its panes, each with the spots within it.
function drawPanes(scene) {
  $("board").replaceChildren();
  const panes = (narrow.matches ? scene.panes : [scene.whole]).map(([x, y, width, height], index) => {
    const rim = narrow.matches ? 2 : 0; // Room for a pane's frame.
    const svg = addSvg($("board"), "svg", { viewBox: [x - rim, y - rim, width + 2 * rim, height + 2 * rim].join(" ") });
    if (index === 0) addSvg(svg, "g", { id: "picture", "aria-hidden": true }).innerHTML = scene.svg;
    else addSvg(svg, "use", { href: "#picture", "aria-hidden": true });
    return { svg, holds: ([across, down]) => across >= x && across <= x + width && down >= y && down <= y + height };
  });
  return (points) => panes.find((pane) => pane.holds(middle(points)))?.svg;
}

// Clear of the part's own name: below a card, at the foot of a square, and atop any other shape.
function addTag(svg, { points, on_map, legal }) {
  const text = legal[0].tag + (legal.length > 1 ? "…" : "");
  const [x] = middle(points);
  const heights = points.map((point) => point[1]);
  const y = points.length > 4 ? Math.min(...heights) + 5 : Math.max(...heights) + (on_map ? -11 : 4);
  const width = 7.4 * text.length + 10;
  const tag = addSvg(svg, "g", { class: legal[0].aside ? "tag faint" : "tag", "aria-hidden": true });
  addSvg(tag, "rect", { x: x - width / 2, y: y - 8.5, width, height: 17, rx: 8.5 });
  addSvg(tag, "text", { x, y: y + 4 }).textContent = text;
}

function placeBeside(popup, element) {
  popup.hidden = false;
  const { left, width, top, bottom } = element.getBoundingClientRect();
  const most = document.documentElement.clientWidth - popup.offsetWidth - 6;
  const fitsBelow = bottom + 14 + popup.offsetHeight < innerHeight;
  popup.style.left = `${Math.max(6, Math.min(most, left + (width - popup.offsetWidth) / 2)) + scrollX}px`;
  popup.style.top = `${(fitsBelow ? bottom + 14 : top - popup.offsetHeight - 10) + scrollY}px`;
}

function showTip(spot, choices) {
  if (!$("menu").hidden) return;
  $("tip").replaceChildren();
  for (const { words } of choices) add($("tip"), "div", sentence(words));
  placeBeside($("tip"), spot);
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
  for (const { action, words } of choices) {
    const button = addButton($("menu"), sentence(words), () => play(action), "choice");
    button.dataset.actions = action;
    button.classList.toggle("advised", action === spot.dataset.advised);
  }
  $("menu").opener = spot;
  placeBeside($("menu"), spot);
  $("menu").firstChild.focus({ preventScroll: true });
}

function makeLegal(spot, choices, play) {
  spot.classList.add("legal");
  spot.setAttribute("role", "button");
  spot.setAttribute("tabindex", 0);
  spot.setAttribute("aria-label", choices.map(({ words }) => words).join("; or "));
  spot.dataset.actions = choices.map(({ action }) => action).join("|");
  spot.onclick = (event) => {
    event.stopPropagation();
    if (choices.length > 1) openMenu(spot, choices, play);
    else play(choices[0].action);
  };
  spot.onpointerenter = spot.onfocus = () => showTip(spot, choices);
  spot.onpointerleave = spot.onblur = hideTip;
}

// `on.play` and `on.refuse` get the name of the action that was clicked.
export function drawBoard(scene, on) {
  closeMenu();
  if (scene === null) return $("board").replaceChildren();
  const { choices } = scene;
  const paneOf = drawPanes(scene);
  if (scene.touched && paneOf(scene.touched))
    addSvg(paneOf(scene.touched), "polygon", { points: scene.touched, class: "touched" });
  const spots = scene.spots
    .filter(({ points }) => paneOf(points))
    .map((spot) => ({ ...spot, legal: choices.filter(({ action }) => spot.actions.includes(action)) }));
  const verbs = choices.map(({ action }) => verb(action));
  for (const { points, actions, legal, on_map } of spots) {
    const kind = `${on_map ? "space" : "card"} ${legal.every(({ aside }) => aside) ? "faint" : ""}`;
    if (legal.length > 0) addSvg(paneOf(points), "polygon", { points, class: `rim ${kind}` });
    const spot = addSvg(paneOf(points), "polygon", { points, class: `spot ${kind}` });
    const likeliest = actions.find((action) => verbs.includes(verb(action))) ?? actions[0];
    if (legal.length > 0) makeLegal(spot, legal, on.play);
    else spot.onclick = () => $("menu").hidden && on.refuse(likeliest);
  }
  for (const spot of spots) if (spot.legal[0]?.tag) addTag(paneOf(spot.points), spot);
}

// In one column the page scrolls, and the spaces to click may have been left out of sight.
export function revealSpaces() {
  const spaces = [...document.querySelectorAll(".spot.legal.space")];
  if (spaces.some((space) => space.getBoundingClientRect().top < 0)) scrollTo({ top: 0 });
}

// Marks whatever plays this action, on the board and among the buttons.
export function markAdvised(action) {
  for (const element of document.querySelectorAll("[data-actions]")) {
    element.classList.toggle("advised", element.dataset.actions.split("|").includes(action));
    element.dataset.advised = action ?? "";
  }
}
