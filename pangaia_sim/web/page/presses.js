// A press counts only if it was meant for what is on the page now. Keys press by clicks too.
const SETTLE_MILLISECONDS = 600; // Longer than a double click takes.
const AIM_PIXELS = 16;
const GUARDED = "[data-actions], .choice, .guarded";
let pointer = [NaN, NaN];
let resting = null; // Where the pointer lay when the page changed. A press elsewhere is a new one.
let settling = null;

// Someone who has aimed anew has seen the page.
export function trust() {
  clearTimeout(settling);
  delete document.body.dataset.settling;
}

// Call it when other moves come on offer. If that came unasked, even a pointer on its way is too late.
export function distrust(unasked = false) {
  trust();
  resting = unasked ? null : pointer;
  document.body.dataset.settling = "";
  settling = setTimeout(trust, SETTLE_MILLISECONDS);
}

function isMeant({ detail, clientX, clientY }) {
  if (!("settling" in document.body.dataset)) return true;
  return detail > 0 && resting !== null && Math.hypot(clientX - resting[0], clientY - resting[1]) > AIM_PIXELS;
}

for (const kind of ["pointermove", "pointerdown"])
  addEventListener(kind, ({ clientX, clientY }) => (pointer = [clientX, clientY]), true);
addEventListener("click", (event) => event.target.closest(GUARDED) && !isMeant(event) && event.stopPropagation(), true);
