// A review, as both a saved page and the table show it: the chances as a graph, luck and skill,
// the costliest moves and why else the graph leaps.
import { add, addButton, addSvg, addToken, percent } from "./dom.js";

const GRAPH = { left: 48, margin: 14, top: 22, bottom: 114 }; // In pixels; as wide as it may be.
const PIXELS_A_ROUND = 45; // Between two rounds' labels, at least.
const MARK = 9; // A mistake's radius.
const CAUSES = { draw: "a draw", secret: "a secret", judge: "the judge's oversight" };
const SIGNS = { blunder: "??", mistake: "?", inaccuracy: "?!" };

const points = (change) => `${Math.round(100 * change) > 0 ? "+" : ""}${Math.round(100 * change) || 0}`.replace("-", "−");
const inWords = (turn) => turn.words + (turn.draws ? "; then see what chance brings" : "");

export class Review {
  // `found` is a review's data. Its `steps` has, for each move from 0, the step at which the forced
  // ones after it have ended. `rounds` has each step's round. A seat has a title, a name, a colour
  // and a token. `look` gets the step that the reader wants to see.
  constructor(found, rounds, seats, look) {
    Object.assign(this, found, { accounts: found.seats, rounds, seats, look, step: 0, cards: [] });
    this.sides = found.cooperative ? [0] : [...seats.keys()];
    this.isParty = this.sides.length < seats.length;
    this.last = Math.max(found.steps.at(-1), 1);
  }

  draw(graph, panel) {
    Object.assign(this, { graph, panel });
    if (this.caveat) add(panel, "p", this.caveat, "caveat");
    this.drawAccount();
    const peopleFirst = [...this.seats.keys()].sort((a, b) => !!this.seats[b].human - !!this.seats[a].human);
    for (const seat of peopleFirst) this.listMistakes(seat);
    this.listLeaps();
    add(panel, "p", "The graph sees every card. A hint, and the chances of a costly move, rest on what that seat knew.", "note");
    for (const [name, value] of Object.entries({ valuemin: 0, valuemax: this.last, label: "Chance to win, by step" }))
      graph.setAttribute(`aria-${name}`, value);
    graph.onclick = ({ target, clientX }) => {
      const share = (clientX - graph.getBoundingClientRect().left - GRAPH.left) / this.width;
      this.look(Number(target.closest(".mark")?.dataset.step ?? Math.round(Math.min(Math.max(share, 0), 1) * this.last)));
    };
    this.drawGraph();
    new ResizeObserver(() => this.drawGraph()).observe(graph);
  }

  nameOf(side) {
    return this.isParty ? "the party" : this.seats[side].name;
  }

  // The step in which a move is still to be made.
  before(move) {
    return this.steps[move - 1];
  }

  mistakeAt(step) {
    return this.mistakes.find(({ move }) => this.before(move) === step);
  }

  placeOf(step, chance) {
    return [GRAPH.left + (this.width * step) / this.last, GRAPH.bottom - (GRAPH.bottom - GRAPH.top) * chance];
  }

  drawGraph() {
    const { graph, rounds, seats, chances, steps } = this;
    const write = (x, y, anchor, words) => (addSvg(graph, "text", { x, y, "text-anchor": anchor }).textContent = words);
    this.width = Math.max(graph.clientWidth - GRAPH.left - GRAPH.margin, 1);
    graph.replaceChildren();
    write(GRAPH.left, 13, "start", "chance to win");
    write(2, 134, "start", "round");
    for (const chance of [0, 0.5, 1]) {
      const [x, y] = this.placeOf(0, chance);
      addSvg(graph, "path", { d: `M${x},${y}h${this.width}`, class: "grid" });
      write(x - 11, y + 4, "end", `${100 * chance}%`);
    }
    const apart = Math.ceil((PIXELS_A_ROUND * rounds.at(-1)) / this.width);
    rounds.forEach((round, step) => {
      const [x] = this.placeOf(step, 0);
      if (round !== rounds[step - 1] && round % apart === 0 && x > GRAPH.left + 8) write(x, 134, "middle", round);
    });
    this.needle = addSvg(graph, "path", { class: "needle" });
    for (const side of this.sides) {
      const line = chances.map((all, move) => this.placeOf(steps[move], all[side]));
      addSvg(graph, "polyline", { points: line, stroke: seats[side].colour });
    }
    this.riders = this.sides.map(() => addSvg(graph, "g"));
    if (!this.isParty) this.riders.forEach((rider, side) => (rider.innerHTML = seats[side].token));
    // Where marks crowd, the costliest has its sign, and the others are dots beneath it.
    const [dots, signs, taken] = [addSvg(graph, "g"), addSvg(graph, "g"), []];
    for (const { move, seat, grade } of [...this.mistakes].sort((a, b) => b.cost - a.cost)) {
      const [x, y] = this.placeOf(this.before(move), chances[move - 1][seat]);
      const hasRoom = taken.every(([across, down]) => Math.hypot(across - x, down - y) > 2 * MARK);
      const look = { transform: `translate(${x} ${y})`, class: `mark ${grade}`, "data-step": this.before(move) };
      const mark = addSvg(hasRoom ? signs : dots, "g", look);
      addSvg(mark, "circle", { r: hasRoom ? MARK : MARK / 3, stroke: seats[seat].colour });
      if (!hasRoom) continue;
      addSvg(mark, "text", { y: 4 }).textContent = SIGNS[grade];
      taken.push([x, y]);
    }
    this.point(this.step);
  }

  drawAccount() {
    const table = add(this.panel, "table");
    const head = add(table, "tr");
    const hints = { start: "Before the first draw", luck: "What the deal and the draws gave, in points",
                    skill: "What the play of all seats gave, in points" };
    for (const title of ["Chance to win", "start", "luck", "skill", "end", "here"]) add(head, "th", title).title = hints[title] ?? "";
    this.hereCells = this.sides.map((side) => {
      const { start, luck, skill, end } = this.accounts[side];
      const row = add(table, "tr");
      const name = add(row, "td");
      if (!this.isParty) addToken(name, this.seats, side);
      add(name, "span", this.nameOf(side));
      for (const cell of [percent(start), points(luck), points(skill), percent(end)]) add(row, "td", cell);
      return add(add(row, "td"), "b");
    });
  }

  listMistakes(seat) {
    const own = this.mistakes.filter((mistake) => mistake.seat === seat).sort((a, b) => b.cost - a.cost);
    const heading = add(this.panel, "h3");
    addToken(heading, this.seats, seat);
    add(heading, "span", `${this.seats[seat].name}: ${own.length ? "the costliest moves" : "no clear mistake"}`);
    for (const { move, round, grade, cost, played, better, secret } of own) {
      const card = addButton(this.panel, "", () => this.look(this.before(move)), `finding ${grade}`);
      add(card, "b", SIGNS[grade], "sign");
      add(card, "span", `move ${move}, round ${round}: ${grade}, ${points(-cost)} points`);
      add(card, "div", `Played, ${percent(played.chance)}: ${inWords(played)}`);
      add(card, "div", `Better, ${percent(better.chance)}: ${inWords(better)}`, "better");
      if (secret) add(card, "div", secret);
      this.cards.push({ card, from: this.before(move), to: this.before(move + played.actions.length - 1) });
    }
  }

  listLeaps() {
    if (this.leaps.length) add(this.panel, "h3", "Where else the graph leaps");
    for (const { move, cause, change, words } of this.leaps) {
      const card = addButton(this.panel, "", () => this.look(this.steps[move]), "finding");
      add(card, "span", `move ${move}, ${CAUSES[cause]}: ${change}`);
      add(card, "div", words);
      this.cards.push({ card, from: this.before(move) + 1, to: this.steps[move] });
    }
  }

  // Write the mistakes and the leaps into a list of the game's steps.
  annotate(items) {
    for (const { move, grade, cost, better } of this.mistakes) {
      const note = add(items[Math.min(this.before(move) + 1, this.steps[move])], "div", "", `note ${grade}`);
      add(note, "b", SIGNS[grade], "sign");
      add(note, "span", `${grade}, ${points(-cost)} points. Better: ${inWords(better)}`);
    }
    for (const { move, cause, change } of this.leaps) add(items[this.steps[move]], "div", `${CAUSES[cause]}: ${change}`, "note leap");
  }

  // Follow the step that the page shows.
  point(step) {
    this.step = step;
    const chances = this.chances.at(this.steps.findIndex((end) => end >= step));
    const said = this.sides.map((side) => percent(chances[side]));
    this.needle.setAttribute("d", `M${this.placeOf(step, 0)}V${GRAPH.top}`);
    this.graph.setAttribute("aria-valuenow", step);
    this.graph.setAttribute("aria-valuetext", said.map((words, side) => `${this.nameOf(side)} ${words}`).join(", "));
    said.forEach((words, side) => {
      this.hereCells[side].textContent = words;
      this.riders[side].setAttribute("transform", `translate(${this.placeOf(step, chances[side])})`);
    });
    for (const { card, from, to } of this.cards) card.setAttribute("aria-expanded", from <= step && step <= to);
    const open = this.panel.querySelector("[aria-expanded=true]");
    const bottom = open?.offsetTop + open?.offsetHeight;
    if (open) this.panel.scrollTop = Math.min(Math.max(this.panel.scrollTop, bottom - this.panel.clientHeight), open.offsetTop);
  }

  toMistake(direction) {
    const places = this.mistakes.map(({ move }) => this.before(move));
    const place = direction > 0 ? places.find((it) => it > this.step) : places.findLast((it) => it < this.step);
    if (place !== undefined) this.look(place);
  }
}
