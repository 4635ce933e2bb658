// `shapes` and the tokens are SVG with their text escaped. All other words are set as text.
const { shapes, frames: scenes, series, titles, review: found } = JSON.parse($("game").textContent);
const last = scenes.length - 1;
const PLAY_MILLISECONDS = 700;
const PLOT = { left: 30, right: 342, top: 14, bottom: 130 };
let review = null;
let current = 0;
let timer = null;

const startsRound = (index) => index === 0 || scenes[index].round !== scenes[index - 1].round;

const items = scenes.map((scene, index) => {
  const item = add($("moves"), "li");
  if (startsRound(index) && scene.round > 0) item.dataset.round = scene.round;
  for (const [number, headline, ...rest] of scene.told) {
    add(item, "i", number);
    add(item, "div", headline);
    for (const words of rest) add(item, "div", words, "aside");
  }
  item.onclick = () => goTo(index);
  return item;
});

const figures = series.map(({ name, token }) => {
  const row = add($("legend"), "div");
  if (token) row.innerHTML = `<svg viewBox="-11 -11 22 22">${token}</svg>`;
  add(row, "span", name);
  return add(row, "b");
});

// The least of 1, 2, 5, 10, 20 and so on that cuts `span` into at most `parts`.
function tick(span, parts) {
  for (let power = 1; ; power *= 10) {
    const found = [1, 2, 5].find((digit) => digit * power * parts >= span);
    if (found) return found * power;
  }
}

const everyScore = scenes.flatMap((scene) => scene.scores);
const low = Math.min(0, ...everyScore);
const high = Math.max(1, ...everyScore);
const across = (index) => PLOT.left + ((PLOT.right - PLOT.left) * index) / Math.max(last, 1);
const down = (score) => PLOT.bottom - ((PLOT.bottom - PLOT.top) * (score - low)) / (high - low);

const label = (x, y, anchor, text) =>
  `<text x="${x}" y="${y}" text-anchor="${anchor}" fill="{{ palette.MUTED }}">${text}</text>`;

function drawChart() {
  const apart = tick(high - low, 5);
  const rounds = tick(scenes[last].round, 7);
  let svg = label(0, 146, "start", "round");
  for (let score = Math.ceil(low / apart) * apart; score <= high; score += apart) {
    svg += `<path d="M${PLOT.left},${down(score)}H${PLOT.right}" stroke="{{ palette.SHADE }}"/>`;
    svg += label(PLOT.left - 5, down(score) + 4, "end", score);
  }
  scenes.forEach(({ round }, index) => {
    if (startsRound(index) && round % rounds === 0 && across(index) > PLOT.left + 14)
      svg += label(across(index), 146, "middle", round);
  });
  svg += `<path id="cursor" stroke="{{ palette.INK }}" stroke-dasharray="3 3"/>`;
  series.forEach(({ colour }, seat) => {
    const line = scenes.map((scene, index) => `H${across(index)}V${down(scene.scores[seat])}`);
    const start = `M${PLOT.left},${down(scenes[0].scores[seat])}`;
    svg += `<path class="score" d="${start}${line.join("")}" fill="none" stroke="${colour}" stroke-width="2"/>`;
  });
  series.forEach(({ token }, seat) => (svg += `<g id="token${seat}">${token}</g>`));
  $("chart").innerHTML = svg;
}

function show(index) {
  items[current].removeAttribute("aria-current");
  current = Math.max(0, Math.min(last, index));
  const { runs, scores } = scenes[current];
  let svg = "";
  for (let i = 0; i < runs.length; i += 2) svg += shapes.slice(runs[i], runs[i] + runs[i + 1]).join("");
  $("picture").innerHTML = svg;
  for (const points of review?.mistakeAt(current)?.marks ?? [])
    addSvg($("picture"), "polygon", { points, class: "advised", fill: "none", stroke: "#8a2be2", "stroke-width": 5 });
  $("slider").value = current;
  $("place").textContent = `${current} / ${last}`;
  $("cursor").setAttribute("d", `M${across(current)},${PLOT.top - 6}V${PLOT.bottom}`);
  scores.forEach((score, seat) => {
    figures[seat].textContent = score;
    $(`token${seat}`).setAttribute("transform", `translate(${across(current)} ${down(score)})`);
  });
  const item = items[current];
  item.setAttribute("aria-current", "step");
  $("moves").scrollTop = item.offsetTop - ($("moves").clientHeight - item.offsetHeight) / 2;
  review?.point(current);
}

function pause() {
  clearInterval(timer);
  timer = null;
  $("play").textContent = "Play";
}

function goTo(index) {
  pause();
  show(index);
}

function playOrPause() {
  if (timer !== null) return pause();
  if (current === last) show(0);
  $("play").textContent = "Pause";
  timer = setInterval(() => (current < last ? show(current + 1) : pause()), PLAY_MILLISECONDS);
}

function toRound(direction) {
  let index = current + direction;
  while (index > 0 && index < last && !startsRound(index)) index += direction;
  goTo(index);
}

// The step under a click on a chart.
function clicked(chart, { left, right }, event) {
  const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(chart.getScreenCTM().inverse());
  return Math.round(((x - left) / (right - left)) * last);
}

const KEYS = {
  ArrowLeft: () => goTo(current - 1),
  ArrowRight: () => goTo(current + 1),
  ArrowUp: () => toRound(-1),
  ArrowDown: () => toRound(1),
  Home: () => goTo(0),
  End: () => goTo(last),
  " ": playOrPause,
};
document.addEventListener("keydown", (event) => {
  const pressesButton = event.key === " " && event.target.tagName === "BUTTON";
  if (!KEYS[event.key] || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  KEYS[event.key]();
});
$("back").onclick = KEYS.ArrowLeft;
$("forward").onclick = KEYS.ArrowRight;
$("play").onclick = playOrPause;
$("slider").max = last;
$("slider").oninput = () => goTo(Number($("slider").value));
$("chart").onclick = (event) => goTo(clicked($("chart"), PLOT, event));
drawChart();

if (found) {
  const steps = found.chances.map((_, move) => Math.max(scenes.findLastIndex((scene) => scene.move <= move), 0));
  const seats = titles.map((title, seat) => ({ ...series[found.cooperative ? 0 : seat], title, name: title }));
  review = new Review({ ...found, steps }, scenes.map(({ round }) => round), seats, goTo);
  review.draw($("graph"), $("review"));
  review.annotate(items);
  KEYS.n = KEYS.N = $("next").onclick = () => review.toMistake(1);
  KEYS.p = KEYS.P = $("previous").onclick = () => review.toMistake(-1);
  $("next").disabled = $("previous").disabled = !found.mistakes.length;
}
show(0);
