// The course of play. The server holds the game: this asks it, and shows what it answers.
import { closeMenu, drawBoard, markAdvised, narrow, revealSpaces } from "./board.js";
import { $, add, addSvg, addToken, sentence } from "./dom.js";
import { listenToKeys, restoreFocus } from "./keys.js";
import { Review } from "./review.js";
import { Refusal, ask } from "./server.js";
import { introduce, point, tell } from "./story.js";
import { advise, offer, say } from "./turn.js";

const THINKING_MILLISECONDS = 400; // A longer wait is explained.
let review = null; // Of the finished game, once it has come.
let view = null; // The present, as the server last told it.
let shown = null; // The scene on the board: the present one, or an earlier one.
let plan = []; // What is left of the hinted turn, while the player follows it.
let wanted = 0; // The step last asked for, since answers may cross.
let skipNarration = null;

const isBusy = () => document.body.dataset.state === "busy";
const askNow = (name, fields = {}) => ask(name, { revision: view.revision, ...fields });

function warn(words) {
  Object.assign($("trouble"), { textContent: words, hidden: !words });
}

async function recover(error) {
  if (!(error instanceof Refusal)) throw error;
  if (error.isGone) {
    const way = view ? `Your game is in ${view.file}: give that file to pangaia play --web --resume.` : "";
    return warn(`The server has stopped. ${way}`);
  }
  if (error.isStale) present(await ask("view"));
  $("notice").textContent = `${sentence(error.message)}.`;
}

// One piece of work at a time: clicks meanwhile are dropped.
async function exclusively(work, waiting = "") {
  if (isBusy()) return;
  document.body.dataset.state = "busy";
  const explain = waiting && setTimeout(() => skipNarration || ($("notice").textContent = waiting), THINKING_MILLISECONDS);
  try {
    await work().catch(recover);
  } finally {
    clearTimeout(explain);
    document.body.dataset.state = view?.over ? "over" : "ready";
    restoreFocus();
  }
}

function draw(scene) {
  shown = scene;
  drawBoard(scene, { play, refuse });
  $("stage").textContent = scene?.stage ?? "";
  const step = scene?.step ?? 0;
  $("slider").value = wanted = step;
  point(step);
  review?.point(step);
  $("hint").disabled = !scene?.choices.length;
  $("undo").disabled = !view.mayUndo || scene !== view.scene;
}

function showTurn() {
  const { scene, standing, awaited, over } = view;
  const handOver = () => change("hand-over");
  draw(scene);
  if (scene === null) {
    const take = ["hand-over", `I am seat ${awaited}: show my view`, handOver];
    say(`Seat ${awaited} is next`, "Go on when nobody else is looking.", [take]);
  } else if (awaited !== null) {
    say(standing, "", [["hand-over", `Clear the screen for seat ${awaited}`, handOver]]);
  } else if (over) {
    const advice = "Click the graph, a costly move or a line of the story to go back and play on from there.";
    say(standing, advice, [["deal", "Play a new game", () => change("deal")]]);
  } else {
    say(standing, scene.advice);
    if (scene.choices.length > 0) addToken($("mover"), view.seats, view.viewer);
    offer(scene, play);
    markAdvised(plan[0]);
    revealSpaces();
  }
  $("latest").textContent = (view.story.at(-1)?.consequences ?? []).map((words) => `${sentence(words)}.`).join(" ");
}

function showRivals({ rivals, cooperative, over }) {
  $("rivals").hidden = rivals.length === 0;
  $("rival-noun").textContent = cooperative ? "Partner" : "Rival";
  $("rival").disabled = over;
  $("rival").replaceChildren();
  for (const { spec, label, seated } of rivals)
    Object.assign(add($("rival"), "option", label), { value: spec, selected: seated, disabled: spec === null });
}

function present(next) {
  view = next;
  document.title = $("title").textContent = view.title;
  $("file").textContent = view.saved ? `Saved in ${view.file}` : "Not saved";
  $("slider").max = Math.max(view.story.length - 1, 0);
  document.body.classList.toggle("over", view.over);
  warn(view.trouble);
  showRivals(view);
  introduce(view.seats);
  tell(view, look);
  announce(view.over ? "Reviewing the game…" : "");
  showTurn();
  if (view.over) askForReview(view);
}

function announce(words) {
  review = null;
  $("review").hidden = !words;
  $("review").replaceChildren();
  add($("review"), "p", words);
}

async function askForReview(finished) {
  const found = await askNow("review").catch((error) => error);
  if (view !== finished) return;
  if (found instanceof Refusal) return announce(`There is no review: ${found.message}.`);
  $("review").replaceChildren();
  add($("review"), "h2", `Review, by ${found.judge}`);
  review = new Review(found, found.rounds, view.seats, look);
  review.draw(addSvg($("review"), "svg", { id: "graph", role: "slider" }), $("review"));
  review.point(shown.step);
  $("graph").scrollIntoView({ block: "nearest" }); // In a narrow window it lies far below the board.
}

// Shows the agents' steps one by one, from the position that the player left them.
async function narrate({ story, seats, revision }) {
  const isAgents = (step) => !seats[story[step].seat].human;
  const skipped = new Promise((resolve) => (skipNarration = () => resolve(true)));
  for (let step = view.story.length; step < story.length - 1 && Number($("pace").value) > 0; step++) {
    if (!isAgents(step) && !isAgents(step + 1)) continue;
    const { seat, deed, consequences } = story[step];
    const scene = await ask("scene", { revision, step });
    tell({ story: story.slice(0, step + 1), seats, scene }, look);
    $("slider").max = step;
    draw(scene);
    const words = [deed, ...consequences].map((part) => `${sentence(part)}.`).join(" ");
    say(`Seat ${seat} (${seats[seat].name})`, words, [["skip", "Skip to my move", skipNarration]]);
    addToken($("mover"), seats, seat);
    const pause = $("pace").value * (isAgents(step) ? 1 + consequences.length / 3 : 0.6);
    if (await Promise.race([skipped, new Promise((resolve) => setTimeout(resolve, pause))])) break;
  }
}

function play(action) {
  return exclusively(async () => {
    closeMenu();
    const next = await askNow("move", { action });
    plan = plan[0] === action ? plan.slice(1) : [];
    await narrate(next).finally(() => (skipNarration = null));
    present(next);
  }, "Thinking… An agent's first move can take a minute, while it is compiled.");
}

function change(name, fields) {
  plan = [];
  return exclusively(async () => present(await askNow(name, fields)), "One moment…");
}

function refuse(action) {
  return exclusively(async () => {
    const { reason } = await askNow("why", { action });
    $("notice").textContent = `You cannot play “${action}”: ${reason}.`;
  });
}

function hint() {
  return exclusively(async () => {
    const found = await askNow("hint");
    const choose = (turn) => {
      plan = turn.actions;
      advise(found, turn, choose);
      restoreFocus();
    };
    choose(found.turns[0]);
  }, "Thinking… The first hint can take a minute, while it is compiled.");
}

async function look(asked) {
  if (isBusy() || !view?.scene) return;
  const step = (wanted = Math.max(0, Math.min(view.scene.step, asked)));
  if (step === view.scene.step) return showTurn();
  const from = view;
  const scene = await askNow("scene", { step }).catch(recover);
  if (!scene || step !== wanted || view !== from || isBusy()) return;
  draw(scene);
  say("Looking back", "Playing on from here starts a new record, and leaves this game as it is.", [
    ["play-on", "Play on from here", () => change("play-on", { step })],
    ["return", view.over ? "Return to the end" : "Return to the present", () => look(Infinity)],
  ]);
  restoreFocus();
}

function escape() {
  const opener = closeMenu();
  if (opener) opener.focus();
  else if (skipNarration) skipNarration();
  else if (shown !== view?.scene) look(Infinity).then(restoreFocus);
}

// Another tab may have played meanwhile.
async function catchUp() {
  if (isBusy() || document.hidden || !view) return;
  const next = await ask("view").catch(recover);
  if (next?.revision > view.revision && !isBusy()) present(next);
}

$("hint").onclick = hint;
$("undo").onclick = () => change("undo");
$("rival").onchange = () => change("rival", { spec: $("rival").value }).then(() => showRivals(view));
$("slider").oninput = () => look(Number($("slider").value));
$("back").onclick = () => look(wanted - 1);
$("forward").onclick = () => look(wanted + 1);
$("help-button").onclick = () => $("help").showModal();
$("pace").value = sessionStorage.pace ?? $("pace").value;
$("pace").onchange = () => (sessionStorage.pace = $("pace").value);
narrow.onchange = () => {
  if (view) draw(shown);
  markAdvised(plan[0]);
};
new ResizeObserver(() => point(shown?.step)).observe($("story"));
document.addEventListener("click", (event) => event.target.closest("#menu") || closeMenu());
document.addEventListener("visibilitychange", catchUp);
const press = (id) => () => $(id).click();
listenToKeys({
  h: press("hint"), u: press("undo"), ",": press("back"), ".": press("forward"), "?": press("help-button"),
  Escape: escape,
});

document.body.dataset.state = "ready";
exclusively(async () => present(await ask("view")));
