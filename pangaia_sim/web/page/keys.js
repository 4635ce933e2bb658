// Playing by keyboard.
import { $ } from "./dom.js";
import { trust } from "./presses.js";

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let inUse = false;

function targets() {
  const among = $("menu").hidden ? ".legal, #take, #choices button, #spaces[open] button" : "#menu button";
  return [...document.querySelectorAll(among)];
}

function centre(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [left + width / 2, top + height / 2];
}

// To the nearest legal move that lies that way; straying to the side counts double.
function go([right, down]) {
  const all = targets();
  trust();
  if (!all.includes(document.activeElement)) return all[0]?.focus();
  const [x, y] = centre(document.activeElement);
  const distance = (element) => {
    const [across, along] = centre(element).map((value, axis) => value - [x, y][axis]);
    const ahead = across * right + along * down;
    return ahead > 1 ? ahead + 2 * Math.abs(across * down + along * right) : Infinity;
  };
  const nearest = all.reduce((best, element) => (distance(element) < distance(best) ? element : best));
  if (distance(nearest) < Infinity) nearest.focus();
}

// Enter plays only a move that the player went to, or asked for as a hint. No other gets the focus.
export function focusAdvised() {
  const advised = [...document.querySelectorAll("#choices .advised, .legal.advised")].at(-1);
  if (inUse) advised?.focus();
}

export function listenToKeys(shortcuts) {
  document.addEventListener("pointerdown", () => (inUse = false));
  document.addEventListener("keydown", (event) => {
    inUse = true;
    const { key, target } = event;
    if (event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]") || target.matches("select")) return;
    const presses = key === "Enter" || key === " ";
    const buttons = $($("menu").hidden ? "choices" : "menu").children;
    let act = shortcuts[key.length === 1 ? key.toLowerCase() : key];
    if (key in DIRECTIONS && !target.matches("input, #story")) act = () => go(DIRECTIONS[key]);
    if (presses && target.matches(".legal")) act = () => target.dispatchEvent(new MouseEvent("click"));
    if (/^[1-9]$/.test(key)) act = () => buttons[key - 1]?.click();
    const wouldPlayOn = event.repeat && (presses || /^[1-9u]$/i.test(key)); // A held key plays once.
    if (act || wouldPlayOn) event.preventDefault();
    if (act && !wouldPlayOn) act();
  });
}
