// Making elements. Words are always set as text: only our own SVG, which is escaped, is markup.
export const $ = (id) => document.getElementById(id);

export function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

export function addSvg(parent, tag, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return parent.appendChild(element);
}

export function addButton(parent, text, onclick, className = "") {
  return Object.assign(add(parent, "button", text, className), { onclick });
}

export function addToken(parent, seats, seat) {
  const look = { viewBox: "-12 -12 24 24", class: "token", role: "img", "aria-label": seats[seat].title };
  return Object.assign(addSvg(parent, "svg", look), { innerHTML: seats[seat].token });
}

// A move in words, with all that it sets off.
export function fill(element, { words, sequel }) {
  const text = add(element, "span", sentence(words));
  if (sequel.length > 0) add(text, "small", `Then: ${sequel.join("; ")}.`);
}

export function addChoice(parent, choice, play) {
  const button = addButton(parent, "", () => play(choice.action), "choice");
  button.dataset.actions = button.dataset.standsFor = choice.action;
  fill(button, choice);
  return button;
}

export const sentence = (words) => words.charAt(0).toUpperCase() + words.slice(1);
export const percent = (share) => `${Math.round(100 * share)}%`;
