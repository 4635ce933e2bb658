// The course of play. The server holds the game: this asks it, and shows what it answers.
import { closeMenu, drawBoard, drawCurtain, markPlan, revealSpaces } from "./board.js";
import { $, add, addSvg, addToken, percent, sentence } from "./dom.js";
import { focusAdvised, listenToKeys } from "./keys.js";
import { distrust } from "./presses.js";
import { Review } from "./review.js";
import { Refusal, ask } from "./server.js";
import { introduce, point, tell } from "./story.js";
import { advise, notify, offer, recap, say, showResult } from "./turn.js";

const THINKING_MILLISECONDS = 400; // A longer wait is explained.
const PATIENCE = "Thinking… The first time can take minutes, while an agent is compiled.";
const REVIEWING = "Reviewing the game…";
let view = null; // The present, as the server last told it.
let shown = null; // The scene on the board: the present one, or an earlier one.
let plan = null; // A hint or a better turn, with the actions that are `left` of it.
let review = null; // Of the finished game, once it has come.
let wanted = 0; // The step last asked for, since answers may cross.
let working = null; // The request under way, with its narration.

// Between two people, the page is told a seat's secrets only while it names that seat.
const askNow = (name, fields = {}) => ask(name, { revision: view.revision, viewer: view.viewer, ...fields });

function warn(words) {
  Object.assign($("trouble"), { textContent: words, hidden: !words });
}

async function recover(error) {
  if (!(error instanceof Refusal)) throw error;
  if (error.isGone) {
    const how = view ? `Your game is in ${view.file}: give that file to pangaia play --web --resume.` : "";
    return warn(`The server has stopped. ${how}`);
  }
  if (error.isStale) catchUp(await ask("view"));
  notify(`${sentence(error.message)}.`);
}

// While some work takes long, `show` gets the reason: the `usual` one, or a training's progress.
async function explaining(work, usual, show) {
  let isDone = false;
  const timer = setInterval(async () => {
    const { learnt } = await ask("training").catch(() => ({}));
    if (isDone) return;
    show(typeof learnt === "number" ? `The network is learning these rules, once: ${percent(learnt)} done…` : usual);
  }, THINKING_MILLISECONDS);
  return work.finally(() => {
    isDone = true;
    clearInterval(timer);
  });
}

// One piece of work at a time: clicks meanwhile are dropped.
async function exclusively(work) {
  if (working) return;
  document.body.dataset.state = "busy";
  let reason = null;
  const show = (words) => $("skip").disabled && words !== reason && notify((reason = words));
  working = explaining(work().catch(recover), PATIENCE, show).finally(() => {
    if ($("notice").textContent === reason) notify("");
    working = null;
    document.body.dataset.state = view?.over ? "over" : "ready";
  });
  await working;
}

function draw(scene) {
  shown = scene;
  if (scene) drawBoard(scene, view.seats, { play, explain });
  else drawCurtain(view.seats[view.awaited], () => watchAs(view.awaited));
  $("stage").textContent = scene?.stage ?? "";
  $("alert").textContent = scene?.alert ?? "";
  const step = scene?.step ?? 0;
  $("slider").value = wanted = step;
  point(step);
  review?.point(step);
  $("hint").disabled = !scene?.choices.length;
  $("undo").disabled = !view.mayUndo || scene !== view.scene;
  distrust();
}

function showPlan() {
  if (plan) advise(plan, (turn) => (turn === plan.chosen ? showPlan() : adopt({ ...plan, chosen: turn })));
  markPlan(plan?.left ?? []);
  focusAdvised();
}

function adopt(advice) {
  plan = { ...advice, left: advice.chosen.actions };
  showPlan();
}

function showTurn() {
  const { scene, standing, awaited, over } = view;
  draw(scene);
  if (scene === null) return say(standing, "Go on when nobody else is looking.");
  if (over) {
    say(standing, "", [["deal", "Play a new game", () => change("deal")]]);
    return showResult(view);
  }
  const clear = ["clear", `Clear the screen for the ${view.seats[awaited]?.title}`, () => watchAs(null)];
  say(standing, scene.advice, awaited === null ? [] : [clear]);
  if (scene.choices.length > 0) $("standing").prepend(addToken($("standing"), view.seats, view.viewer));
  offer(scene, play);
  recap(view);
  revealSpaces();
  showPlan();
}

function showRivals({ rivals, over }) {
  Object.assign($("rival"), { hidden: rivals.length === 0, disabled: over }).replaceChildren();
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
  announce(view.over ? REVIEWING : "");
  showTurn();
  if (view.over) askForReview(view);
}

// Another tab has played meanwhile.
function catchUp(next) {
  plan = null;
  present(next);
  distrust(true);
}

function announce(words) {
  review = null;
  $("review").hidden = !words;
  $("review").replaceChildren();
  add($("review"), "h2", words);
}

async function askForReview(finished) {
  const show = (words) => view === finished && announce(words);
  const found = await explaining(askNow("review"), REVIEWING, show).catch((error) => error);
  if (view !== finished) return;
  if (found instanceof Refusal) return announce(`There is no review: ${found.message}.`);
  announce("The review");
  review = new Review(found, found.rounds, view.seats, look);
  review.draw(addSvg($("review"), "svg", { id: "graph", role: "slider" }), $("review"));
  review.point(shown.step);
}

// Each automatic step is played out, and each thing that it sets off. Returns whether any was.
async function narrate({ story, seats, revision, viewer }, first) {
  let wasShown = false;
  const skipped = new Promise((resolve) => ($("skip").onclick = () => resolve(true)));
  const beats = story.flatMap(({ automatic, consequences }, step) =>
    step >= first && automatic ? [step, ...consequences].map((_, told) => [step, told]) : []);
  for (const [step, told] of beats) {
    if (Number($("pace").value) === 0) break;
    const { seat, deed, consequences } = story[step];
    const scene = await ask("scene", { revision, viewer, step, told });
    const entry = { ...story[step], consequences: consequences.slice(0, told) };
    tell({ story: [...story.slice(0, step), entry], seats, scene }, look);
    $("slider").max = step;
    $("skip").disabled = false;
    wasShown = true;
    draw(scene);
    const lines = [deed, ...entry.consequences].map((words) => `${sentence(words)}.`);
    say(seat === null ? "A new game" : `${sentence(seats[seat].title)} (${seats[seat].name})`, lines.join(" "));
    $("talk").scrollTop = $("talk").scrollHeight;
    const pause = $("pace").value * (told === 0 && seats[seat]?.human ? 0.4 : 1);
    if (await Promise.race([skipped, new Promise((resolve) => setTimeout(resolve, pause))])) break;
  }
  return wasShown;
}

// `first` is the first step that is new to the player.
async function goOn(next, first) {
  const wasNarrated = next.scene && (await narrate(next, first).finally(() => ($("skip").disabled = true)));
  present(next);
  distrust(wasNarrated);
}

function play(action) {
  return exclusively(async () => {
    closeMenu();
    const next = await askNow("move", { action });
    plan = plan?.left[0] === action && plan.left.length > 1 ? { ...plan, turns: [plan.chosen], left: plan.left.slice(1) } : null;
    await goOn(next, view.story.length);
  });
}

function change(name, fields, kept = null) {
  const first = { deal: 1, "play-on": fields?.step + 1 }[name] ?? view.story.length;
  return exclusively(async () => {
    const next = await askNow(name, fields);
    plan = kept;
    await goOn(next, first);
  });
}

// A change during a rival's turn waits for its end.
async function changeRival() {
  const spec = $("rival").value;
  while (working) await working;
  await change("rival", { spec }, plan);
  showRivals(view);
}

function watchAs(viewer) {
  return exclusively(async () => present(await ask("view", { viewer })));
}

function explain(meaning, action) {
  return exclusively(async () => {
    const { reason } = action ? await askNow("why", { action }) : {};
    notify([meaning, reason && `Not now: ${reason}.`].filter(Boolean).join(" "));
  });
}

function hint() {
  return exclusively(async () => {
    const { title, turns } = await askNow("hint");
    adopt({ title, turns, chosen: turns[0] });
  });
}

async function look(asked) {
  if (working || !view?.scene) return;
  const step = (wanted = Math.max(0, Math.min(view.scene.step, asked)));
  if (step === view.scene.step) return showTurn();
  const from = view;
  const scene = await askNow("scene", { step }).catch(recover);
  if (!scene || step !== wanted || view !== from || working) return;
  draw(scene);
  const { seat, better } = review?.mistakeAt(step) ?? {};
  const advice = better && { title: `A better turn for the ${view.seats[seat].title}`, turns: [better], chosen: better, left: better.actions };
  say("Looking back", "Playing on starts a new record, and leaves this game as it is.", [
    ["play-on", "Play on from here", () => change("play-on", { step }, view.seats[seat]?.human ? advice : null)],
    ["return", view.over ? "Return to the end" : "Return to the present", () => look(Infinity)],
  ]);
  if (!advice) return;
  advise(advice, () => {});
  markPlan(advice.left);
  $("board").scrollIntoView(); // In one column the review lies far below it.
}

async function showRules() {
  const { text } = (await ask("rules").catch(recover)) ?? {};
  if (text === undefined) return;
  const page = $("rules").lastElementChild;
  page.replaceChildren();
  for (const [heading, ...rules] of text.split("\n\n").map((section) => section.split("\n"))) {
    add(page, "h3", heading || "This game does not describe its rules.");
    for (const rule of rules) add(page, "p", rule);
  }
  $("rules").showModal();
}

function escape() {
  const opener = closeMenu();
  if (opener) opener.focus();
  else if (!$("skip").disabled) $("skip").click();
  else if (shown !== view?.scene) look(Infinity);
}

$("hint").onclick = hint;
$("undo").onclick = () => change("undo");
$("rival").onchange = changeRival;
$("slider").oninput = () => look(Number($("slider").value));
$("back").onclick = () => look(wanted - 1);
$("forward").onclick = () => look(wanted + 1);
$("rules-button").onclick = showRules;
$("help-button").onclick = () => $("help").showModal();
$("pace").value = sessionStorage.pace ?? $("pace").value;
$("pace").onchange = () => (sessionStorage.pace = $("pace").value);
new ResizeObserver(() => point(shown?.step)).observe($("story"));
document.addEventListener("click", (event) => event.target.closest("#menu") || closeMenu());
document.addEventListener("visibilitychange", async () => {
  const next = !document.hidden && view && !working && (await ask("view").catch(recover));
  if (next && next.revision > view.revision && !working) catchUp(next);
});
const press = (id) => () => $(id).click();
listenToKeys({
  h: press("hint"), u: press("undo"), r: press("rules-button"), ",": press("back"), ".": press("forward"),
  "?": press("help-button"), Escape: escape,
});

exclusively(async () => present(await ask("view")));
