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

function addTag(svg, points, text) {
  const [x] = middle(points);
  const y = Math.min(...points.map((point) => point[1])) + 3;
  const width = 7.4 * text.length + 10;
  const tag = addSvg(svg, "g", { class: "tag", "aria-hidden": true });
  addSvg(tag, "rect", { x: x - width / 2, y: y - 8.5, width, height: 17, rx: 8.5 });
  addSvg(tag, "text", { x, y: y + 4 }).textContent = text;
}

function placeBeside(popup, element) {
  popup.hidden = false;
  const { left, width, top, bottom } = element.getBoundingClientRect();
  const most = document.documentElement.clientWidth - popup.offsetWidth - 6;
  const above = top - popup.offsetHeight - 10;
  popup.style.left = `${Math.max(6, Math.min(most, left + (width - popup.offsetWidth) / 2)) + scrollX}px`;
  popup.style.top = `${(above > 6 ? above : bottom + 10) + scrollY}px`;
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
  const attributes = { class: "spot legal", role: "button", tabindex: 0 };
  for (const [name, value] of Object.entries(attributes)) spot.setAttribute(name, value);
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
  const verbs = (legal) => [...new Set(legal.map(({ action }) => verb(action)))];
  const mapVerbs = verbs(spots.flatMap((spot) => (spot.on_map ? spot.legal : [])));
  for (const { points, actions, legal } of spots) {
    const spot = addSvg(paneOf(points), "polygon", { points, class: "spot" });
    const likeliest = actions.find((action) => verbs(choices).includes(verb(action))) ?? actions[0];
    if (legal.length > 0) makeLegal(spot, legal, on.play);
    else spot.onclick = () => $("menu").hidden && on.refuse(likeliest);
  }
  for (const { points, legal, on_map } of spots.filter((spot) => spot.legal.length > 0)) {
    // Where clicks on the map do different things, each space says which.
    const deed = on_map && mapVerbs.length > 1 ? verbs(legal)[0] + (legal.length > 1 ? "…" : "") : "";
    const words = `${deed} ${legal[0].tag}`.trim();
    if (words) addTag(paneOf(points), points, words);
  }
}

// Marks whatever plays this action, on the board and among the buttons.
export function markAdvised(action) {
  for (const element of document.querySelectorAll("[data-actions]")) {
    element.classList.toggle("advised", element.dataset.actions.split("|").includes(action));
    element.dataset.advised = action ?? "";
  }
}
