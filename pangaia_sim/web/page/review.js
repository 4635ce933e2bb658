// The review of a finished game: the chances as a graph, luck and skill, and the costliest moves.
import { $, add, addButton, addSvg, addToken, percent, sentence } from "./dom.js";

const PLOT = { left: 34, width: 290, top: 8, height: 96 };
const COSTLIEST = 3; // For each seat.
const LUCKIEST = 3;
const NOTABLE_LUCK = 0.03;
let across = null; // From a step to its place on the graph.

const points = (change) => `${Math.round(100 * change) > 0 ? "+" : ""}${Math.round(100 * change)}`.replace("-", "−");

export function announce(words) {
  across = null;
  $("review").hidden = !words;
  $("review").replaceChildren();
  add($("review"), "p", words);
}

function drawGraph({ chances, steps, mistakes }, seats, sides, look) {
  const last = steps.at(-1);
  const down = (chance) => PLOT.top + PLOT.height * (1 - chance);
  across = (step) => PLOT.left + (PLOT.width * step) / Math.max(last, 1);
  const svg = addSvg($("review"), "svg", { id: "graph", viewBox: "0 0 330 112", role: "img" });
  svg.setAttribute("aria-label", "The chance to win through the game");
  for (const chance of [0, 0.5, 1]) {
    addSvg(svg, "path", { d: `M${PLOT.left},${down(chance)}h${PLOT.width}`, class: "grid" });
    addSvg(svg, "text", { x: PLOT.left - 4, y: down(chance) + 3 }).textContent = `${100 * chance}%`;
  }
  for (const seat of sides) {
    const line = chances.map((all, move) => [across(steps[move]), down(all[seat])]);
    addSvg(svg, "polyline", { points: line, stroke: seats[seat].colour });
  }
  for (const { move, seat, grade } of mistakes) {
    const place = `translate(${across(steps[move - 1])} ${down(chances[move - 1][seat])})`;
    addSvg(svg, "g", { transform: `${place} scale(${grade === "blunder" ? 0.8 : 0.55})` }).innerHTML = seats[seat].token;
  }
  addSvg(svg, "path", { id: "cursor" });
  svg.onclick = ({ clientX, clientY }) => {
    const { x } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    look(Math.round(((x - PLOT.left) / PLOT.width) * last));
  };
}

function drawAccount(review, seats, sides) {
  const table = add($("review"), "table");
  const head = add(table, "tr");
  for (const title of ["Chance to win", "start", "luck", "skill", "end"]) add(head, "th", title);
  for (const seat of sides) {
    const { start, luck, skill, end } = review.seats[seat];
    const row = add(table, "tr");
    const side = add(row, "td");
    const isParty = sides.length < seats.length;
    if (!isParty) addToken(side, seats, seat);
    add(side, "span", isParty ? "the party" : seats[seat].name);
    for (const cell of [percent(start), points(luck), points(skill), `${Math.round(100 * end)}%`]) add(row, "td", cell);
  }
}

function listMistakes({ mistakes, steps }, seats, seat, look) {
  const own = mistakes.filter((mistake) => mistake.seat === seat).sort((a, b) => b.cost - a.cost);
  const heading = add($("review"), "h3");
  addToken(heading, seats, seat);
  add(heading, "span", `${seats[seat].name}: ${own.length ? "the costliest moves" : "no clear mistake"}`);
  for (const { move, round, grade, cost, played, better } of own.slice(0, COSTLIEST)) {
    const button = addButton($("review"), "", () => look(steps[move - 1]), `finding ${grade}`);
    add(button, "b", `${sentence(grade)} in round ${round}: ${points(-cost)} points`);
    add(button, "span", `Played (${percent(played.chance)}): ${played.words}`);
    add(button, "span", `Better (${percent(better.chance)}): ${better.words}`);
  }
}

function listDraws({ draws, steps }, seats, sides, look) {
  const size = ({ luck }) => Math.max(...luck.map(Math.abs));
  const notable = draws.filter((draw) => size(draw) >= NOTABLE_LUCK).sort((a, b) => size(b) - size(a));
  if (notable.length) add($("review"), "h3", "The draws that mattered most");
  for (const { move, words, luck } of notable.slice(0, LUCKIEST)) {
    const seat = sides.reduce((best, other) => (luck[other] > luck[best] ? other : best));
    const button = addButton($("review"), "", () => look(steps[move]), "finding");
    add(button, "b", `${points(luck[seat])} points${sides.length > 1 ? ` for seat ${seat}` : ""}`);
    add(button, "span", sentence(words));
  }
}

// `look` gets the step that the reader wants to see.
export function drawReview(review, seats, look) {
  const sides = review.cooperative ? [0] : [...seats.keys()];
  $("review").replaceChildren();
  add($("review"), "h2", `Review, by ${review.judge}`);
  drawGraph(review, seats, sides, look);
  drawAccount(review, seats, sides);
  const peopleFirst = [...seats.keys()].sort((a, b) => seats[b].human - seats[a].human);
  for (const seat of peopleFirst) listMistakes(review, seats, seat, look);
  listDraws(review, seats, sides, look);
}

export function moveCursor(step) {
  if (across) $("cursor").setAttribute("d", `M${across(step)},${PLOT.top - 4}v${PLOT.height + 8}`);
}
