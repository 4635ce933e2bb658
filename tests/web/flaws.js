// The body of a function that lists the texts of a page that are under 11px, cut off, or on top of another.
const flaws = [];
const boxes = [];
const walker = document.createTreeWalker(document.querySelector("dialog[open]") ?? document.body, NodeFilter.SHOW_TEXT);
const scrolls = (element) => element && getComputedStyle(element).overflowY === "auto";
const scroller = (element) => (!element || scrolls(element) ? element : scroller(element.parentElement));
for (let node; (node = walker.nextNode()); ) {
  const [element, words] = [node.parentElement, node.data.trim()];
  if (!words || !element.checkVisibility() || element.closest("select, #tip, #menu")) continue;
  const figure = element.closest("svg");
  const size = parseFloat(getComputedStyle(element).fontSize) * (figure ? element.getScreenCTM().a : 1);
  if (size < 10.99) flaws.push(`${size.toFixed(1)}px: ${words}`);
  if (figure && words.endsWith("…")) flaws.push(`shortened: ${words}`);
  const range = document.createRange();
  range.selectNode(node);
  const frame = (figure ?? element.closest(".pane, section, header, dialog") ?? document.body).getBoundingClientRect();
  for (const line of range.getClientRects()) {
    const middle = (line.top + line.bottom) / 2;
    const ink = { left: line.left + 0.5, right: line.right - 0.5, top: middle - 0.36 * size, bottom: middle + 0.36 * size };
    const outside = ink.left < Math.max(frame.left, 0) || ink.right > Math.min(frame.right, innerWidth);
    if (outside || (figure && (ink.top < frame.top || ink.bottom > frame.bottom))) flaws.push(`cut: ${words}`);
    boxes.push({ ...ink, words, within: scroller(element) });
  }
}
boxes.forEach((a, index) => {
  for (const b of boxes.slice(index + 1))
    if (a.within === b.within && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
      flaws.push(`covered: ${a.words} / ${b.words}`);
});
for (const element of document.querySelectorAll("html, main, #board, #talk, aside, dialog"))
  if (element.scrollWidth > element.clientWidth + 1) flaws.push(`too wide: ${element.id || element.tagName}`);
return flaws;
