// Building the page. Text only ever enters as a text node, so a part's name cannot become markup.

const RAMP = ["#fde725", "#5ec962", "#21918c", "#3b528b", "#440154"]; // viridis, from the least

const byId = (id) => document.getElementById(id);
const bytesOf = (color) => [1, 3, 5].map((n) => parseInt(color.slice(n, n + 2), 16));

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function drawn(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function press(group, value) {
  for (const button of group.children) button.setAttribute("aria-pressed", button.value === value);
}

// The largest of 1, 2 and 5 times a power of ten that is not over a value.
function roundBelow(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([5, 2].find((digit) => digit * power <= value) ?? 1);
}

// The last of some rising times that has come, or -1.
function lastBy(times, moment) {
  let [low, high] = [-1, times.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (times[middle] <= moment + 1e-6) low = middle;
    else high = middle;
  }
  return low;
}

function swatch(background, text) {
  return element("span", {}, element("i", { style: `background:${background}` }), text);
}

function tableRow(head, ...cells) {
  const cell = (content) => (content.tagName === "TD" ? content : element("td", {}, content));
  return element("tr", {}, element("th", {}, head), ...cells.map(cell));
}

// The colour at a share, from 0 to 1, of the way along a ramp.
function bytesAlong(ramp, share) {
  const along = Math.min(Math.max(share, 0), 1) * (ramp.length - 1);
  const n = Math.min(Math.floor(along), ramp.length - 2);
  const [from, to] = [ramp[n], ramp[n + 1]].map(bytesOf);
  return from.map((byte, k) => Math.round(byte + (along - n) * (to[k] - byte)));
}

// As 9:05, or with `exact` as 9:05:30. Hours go on past 24.
function timeOfDay(seconds, exact) {
  const whole = Math.floor(seconds + 1e-3);
  const padded = (value) => `:${String(value % 60).padStart(2, "0")}`;
  return Math.floor(whole / 3600) + padded(Math.floor(whole / 60)) + (exact || whole % 60 ? padded(whole) : "");
}

// A click that is not the end of a drag.
function onTap(node, act) {
  let down;
  node.addEventListener("pointerdown", (event) => (down = event));
  node.addEventListener("click", (event) => Math.hypot(event.clientX - down?.clientX, event.clientY - down?.clientY) < 5 && act(event));
}
