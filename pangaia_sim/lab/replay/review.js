// The review, beside page.js: the graph of chances, the account of luck and skill, the mistakes.
const GRAPH = { left: 44, right: 0, top: 22, bottom: 114 }; // In pixels; as wide as the window allows.
const SIGNS = { blunder: "??", mistake: "?", inaccuracy: "?!" };
const sideOf = (seat) => (review.cooperative ? 0 : seat);
const graphX = (index) => GRAPH.left + ((GRAPH.right - GRAPH.left) * index) / Math.max(last, 1);
const graphY = (chance) => GRAPH.bottom - (GRAPH.bottom - GRAPH.top) * chance;
const chancesAt = (index) => review.chances[scenes[index].move];
const sideName = (side) => (review.cooperative && review.seats.length > 1 ? "the party" : `seat ${side}`);
const points = (change) => `${Math.round(100 * change) > 0 ? "+" : ""}${Math.round(100 * change) || 0}`;

function percent(chance, settled = false) {
  const shown = Math.round(100 * chance);
  return settled || (shown > 0 && shown < 100) ? `${shown}%` : shown ? ">99%" : "<1%";
}

// The picture in which a move is still to be made, and the one in which it has been.
const before = (move) => Math.max(scenes.findLastIndex((scene) => scene.move < move), 0);
const after = (move) => scenes.findIndex((scene) => scene.move >= move);
const inWords = (turn) => turn.words + (turn.draws ? "; then see what chance brings" : "");

function drawGraph() {
  GRAPH.right = $("graph").clientWidth - 14;
  const rounds = tick(scenes[last].round, Math.max(GRAPH.right / 45, 1));
  let svg = label(4, 134, "start", "round") + label(GRAPH.left, 13, "start", "chance to win");
  for (const chance of [0, 0.5, 1]) {
    svg += `<path d="M${GRAPH.left},${graphY(chance)}H${GRAPH.right}" stroke="{{ palette.RULE }}"/>`;
    svg += label(GRAPH.left - 5, graphY(chance) + 4, "end", percent(chance, true));
  }
  scenes.forEach(({ round }, index) => {
    if (startsRound(index) && round % rounds === 0 && graphX(index) > GRAPH.left + 8)
      svg += label(graphX(index), 134, "middle", round);
  });
  svg += `<path id="needle" stroke="{{ palette.INK }}" stroke-dasharray="3 3"/>`;
  series.forEach(({ colour }, side) => {
    const line = scenes.map((_, index) => `${graphX(index)},${graphY(chancesAt(index)[side])}`);
    svg += `<path class="chance" d="M${line.join("L")}" fill="none" stroke="${colour}" stroke-width="2"/>`;
  });
  series.forEach(({ token }, side) => (svg += `<g id="rider${side}">${token}</g>`));
  review.mistakes.forEach(({ move, seat, grade }, index) => {
    const [x, y] = [graphX(before(move)), graphY(chancesAt(before(move))[seat])];
    svg += `<g class="mark ${grade}" data-mistake="${index}" transform="translate(${x} ${y})">`;
    svg += `<circle r="9" stroke="${series[sideOf(seat)].colour}"/><text y="4">${SIGNS[grade]}</text></g>`;
  });
  $("graph").innerHTML = svg;
}

const nowCells = series.map(({ token }, side) => {
  const { start, luck, skill, end } = review.seats[side];
  const row = add($("account").tBodies[0], "tr");
  const head = add(row, "th");
  if (token) head.innerHTML = `<svg viewBox="-11 -11 22 22">${token}</svg>`;
  add(head, "span", sideName(side));
  for (const cell of [percent(start), points(luck), points(skill), percent(end, review.over)]) add(row, "td", cell);
  return add(add(row, "td"), "b");
});

// Each seat's costliest first.
const cards = [];
review.seats.forEach((_, seat) => {
  const own = review.mistakes.filter((it) => it.seat === seat).sort((a, b) => b.cost - a.cost);
  add($("mistakes"), "h2", own.length ? `Seat ${seat}'s costliest moves` : `Seat ${seat} made no clear mistake`);
  for (const mistake of own) {
    const { move, round, grade, cost, played, better } = mistake;
    const card = add($("mistakes"), "button", "", grade);
    add(card, "b", SIGNS[grade], "sign");
    add(card, "span", `move ${move}, round ${round}: ${grade}, ${points(-cost)} points`);
    add(card, "div", `Played, ${percent(played.chance)}: ${inWords(played)}`);
    add(card, "div", `Better, ${percent(better.chance)}: ${inWords(better)}`, "better");
    card.onclick = () => goTo(before(move));
    cards.push({ card, from: before(move), to: before(move + played.actions.length - 1) });
    const note = add(items[after(move)], "div", "", `note ${grade}`);
    add(note, "b", SIGNS[grade], "sign");
    add(note, "span", `${grade}, ${points(-cost)} points. Better: ${inWords(better)}`);
  }
});

for (const { move, luck } of review.draws) {
  const side = sideOf(luck.indexOf(Math.max(...luck)));
  if (Math.max(...luck.map(Math.abs)) >= review.notable_luck)
    add(items[before(move + 1)], "div", `luck: ${points(luck[side])} for ${sideName(side)}`, "note luck");
}

function showReview() {
  const chances = chancesAt(current);
  const said = series.map((_, side) => percent(chances[side], review.over && current === last));
  $("needle").setAttribute("d", `M${graphX(current)},${GRAPH.top}V${GRAPH.bottom}`);
  $("graph").setAttribute("aria-valuenow", current);
  $("graph").setAttribute("aria-valuetext", said.map((words, side) => `${sideName(side)} ${words}`).join(", "));
  said.forEach((words, side) => {
    nowCells[side].textContent = words;
    $(`rider${side}`).setAttribute("transform", `translate(${graphX(current)} ${graphY(chances[side])})`);
  });
  for (const { card, from, to } of cards) {
    const open = from <= current && current <= to;
    card.setAttribute("aria-expanded", open);
    if (open) $("mistakes").scrollTop = card.offsetTop - 26;
  }
}

function toMistake(direction) {
  const places = review.mistakes.map(({ move }) => before(move));
  const place = direction > 0 ? places.find((it) => it > current) : places.findLast((it) => it < current);
  if (place !== undefined) goTo(place);
}

KEYS.n = KEYS.N = $("next").onclick = () => toMistake(1);
KEYS.p = KEYS.P = $("previous").onclick = () => toMistake(-1);
$("next").disabled = $("previous").disabled = !review.mistakes.length;
$("graph").setAttribute("aria-valuemax", last);
$("graph").onclick = (event) => {
  const mark = event.target.closest(".mark");
  if (mark) goTo(before(review.mistakes[mark.dataset.mistake].move));
  else goTo(clicked($("graph"), GRAPH, event));
};
addEventListener("resize", () => {
  drawGraph();
  showReview();
});
drawGraph();
watchers.push(showReview);
