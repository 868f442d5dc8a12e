// Each person's day, from the columns that days.py wrote, and the panel that shows one.

const DOING_COLORS = {
  walking: "#2f6db5",
  hurrying: "#e0231a",
  approaching: "#e05fb4",
  waiting: "#e6b400",
  accompanying: "#00a6b8",
  queueing: "#ef7d00",
  served: "#8c564b",
  attending: "#7d8796",
  leisure: "#0f6b38",
  resting: "#7a4fd0",
};
const DAY = { width: 440, height: 62, left: 52, right: 424, due: 4, did: 28, band: 16, least: 30 }; // `least` is the width that a name needs
const WITH = { approaching: "", waiting: "for ", accompanying: "" };

// The numbers of one person's rows, among columns that have `starts`.
const rowsOf = ({ starts }, person) => Array.from({ length: starts[person + 1] - starts[person] }, (_, n) => starts[person] + n);
const lasting = (seconds) => (seconds < 100 ? `${figured(seconds)} s` : `${figured(seconds / 60)} min`);

// The row of the entry that a person is in, or was last in; or else their first; or -1.
function entryAt({ entries: { starts, begins } }, person, moment) {
  let [low, high] = [starts[person], starts[person + 1]];
  if (low === high) return -1;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (begins[middle] <= moment + 1e-3) low = middle;
    else high = middle;
  }
  return low;
}

const doingOf = (days, row) => days.doings[days.entries.doing[row] ?? 0];

function entryText(days, row) {
  const [doing, place, other] = [doingOf(days, row), ...["place", "other"].map((key) => decoded(days.entries[key], row))];
  const toward = ["walking", "hurrying", "accompanying"].includes(doing) ? "to" : doing === "approaching" ? "on the way to" : "at";
  return [doing, other && (WITH[doing] ?? "with ") + other, place && `${toward} ${place}`].filter(Boolean).join(" ");
}

class DayPanel {
  // `go` is given a moment, and `pick` a person, or -1 for nobody.
  constructor({ days, begins, duration }, go, pick) {
    Object.assign(this, { days, begins, duration: duration || 1, go, pick });
  }

  clock(moment) {
    return timeOfDay(this.begins + moment);
  }

  x(moment) {
    return DAY.left + Math.min(Math.max(moment / this.duration, 0), 1) * (DAY.right - DAY.left);
  }

  open(person) {
    Object.assign(this, { person, lit: null });
    byId("person").hidden = person < 0;
    if (person < 0) return;
    const { days } = this;
    const close = Object.assign(element("button", { id: "unpick", "aria-label": "Close" }, "×"), { onclick: () => this.pick(-1) });
    this.rows = new Map(rowsOf(days.entries, person).map((row) => [row, this.entryRow(row)]));
    const list = element("table", { id: "entries" });
    for (const row of this.rows.values()) list.append(row);
    this.now = element("output", { id: "doing" });
    byId("person").replaceChildren(
      element("h2", {}, days.names[person], close),
      this.facts(person),
      this.now,
      this.timeline(person),
      element("div", { class: "scrolled" }, list),
      element("p", { id: "schedule", class: "note" }, `Schedule: ${rowsOf(days.visits, person).map((row) => this.visitText(row)).join("; ") || "none"}.`),
    );
    byId("person").scrollIntoView({ block: "nearest" });
  }

  facts(person) {
    const { days } = this;
    const load = decoded(days.loads, person);
    const facts = [
      `${days.stature[person].toFixed(2)} m, ${figured(days.mass[person])} kg`,
      ...["character", "strength", "rank"].map((key) => `${key} ${+days[key][person].toFixed(2)}`),
      load && `carries ${figured(load.mass)} kg`,
      days.replans[person] && `replans ${days.replans[person]}`,
      !days.finished[person] && "did not finish",
    ];
    const node = element("p", { class: "note" }, `${facts.filter(Boolean).join("; ")}.`);
    for (const [key, title] of [["friends", "Friends"], ["dislikes", "Dislikes"]]) {
      rowsOf(days[key], person).forEach((row, n) => {
        const other = days[key].numbers[row];
        node.append(n ? ", " : ` ${title}: `, Object.assign(element("button", { class: "link" }, days.names[other]), { onclick: () => this.pick(other) }));
      });
    }
    return node;
  }

  visitText(row) {
    const { at, until, stay, place } = this.days.visits;
    const times = [at[row] >= 0 && `by ${this.clock(at[row])}`, until[row] >= 0 && `until ${this.clock(until[row])}`, stay[row] && `for ${lasting(stay[row])}`];
    return [decoded(place, row), ...times].filter(Boolean).join(" ");
  }

  entryRow(row) {
    const { begins, ends, note } = this.days.entries;
    const text = element("td", {}, swatch(DOING_COLORS[doingOf(this.days, row)], entryText(this.days, row)));
    if (decoded(note, row)) text.append(element("em", {}, decoded(note, row)));
    const node = element("tr", {}, element("th", {}, timeOfDay(this.begins + begins[row], true)), text, element("td", {}, lasting(ends[row] - begins[row])));
    return Object.assign(node, { onclick: () => this.go(begins[row]) });
  }

  // The schedule over what was done, with a line through both at each deadline.
  timeline(person) {
    const { visits, entries } = this.days;
    const svg = drawn("svg", { id: "day", viewBox: `0 0 ${DAY.width} ${DAY.height}`, role: "img", "aria-label": "The schedule and the day" });
    const titled = (tag, attributes, title) => svg.appendChild(drawn(tag, attributes, drawn("title", {}, title)));
    const bar = (first, last, y) => ({ x: this.x(first), width: Math.max(this.x(last) - this.x(first), 1), y, height: DAY.band });
    for (const [y, text] of [[DAY.due, "schedule"], [DAY.did, "day"]]) {
      svg.append(drawn("text", { y: y + 11 }, text), drawn("rect", { ...bar(0, this.duration, y), class: "blank" }));
    }
    for (const [moment, label] of clockTicks(this.begins, this.duration)) {
      svg.append(drawn("text", { x: this.x(moment), y: DAY.height - 4, "text-anchor": "middle" }, label));
    }
    for (const row of rowsOf(entries, person)) {
      const box = bar(entries.begins[row], entries.ends[row], DAY.did);
      titled("rect", { ...box, fill: DOING_COLORS[doingOf(this.days, row)] }, entryText(this.days, row));
      if (box.width > DAY.least) svg.append(drawn("svg", { ...box, class: "did" }, drawn("text", { x: 3, y: 11 }, decoded(entries.place, row))));
    }
    for (const row of rowsOf(entries, person).filter((row) => decoded(entries.note, row))) {
      titled("circle", { cx: this.x(entries.begins[row]), cy: DAY.did, r: 3 }, decoded(entries.note, row));
    }
    for (const row of rowsOf(visits, person)) {
      const [at, until] = [visits.at[row], visits.until[row]];
      const [first, last] = [at >= 0 ? at : until, until >= 0 ? until : at + visits.stay[row]];
      if (!(first <= this.duration)) continue;
      const box = bar(first, last, DAY.due);
      titled("rect", { ...box, class: "visit" }, this.visitText(row));
      svg.append(drawn("svg", box, drawn("text", { x: 3, y: 11 }, decoded(visits.place, row))));
      if (at >= 0) titled("line", { class: "deadline", x1: box.x, x2: box.x, y2: DAY.did + DAY.band + 3 }, this.visitText(row));
    }
    this.playhead = svg.appendChild(drawn("line", { class: "playhead", y2: DAY.did + DAY.band + 3 }));
    svg.onpointerdown = svg.onpointermove = (event) => {
      const { left, width } = svg.getBoundingClientRect();
      if (event.buttons) this.go(((((event.clientX - left) / width) * DAY.width - DAY.left) / (DAY.right - DAY.left)) * this.duration);
    };
    return element("div", { class: "plot" }, svg);
  }

  // `pose` is null off the floor.
  show(moment, pose) {
    if (!(this.person >= 0)) return;
    const row = entryAt(this.days, this.person, moment);
    const during = moment >= this.days.entries.begins[row] - 1e-3 && moment <= this.days.entries.ends[row];
    const words = [during && entryText(this.days, row), pose ? `${pose.speed.toFixed(1)} m/s` : "off the floor"];
    this.now.textContent = `Now: ${words.filter(Boolean).join(", ")}`;
    filled(this.playhead, { x1: this.x(moment), x2: this.x(moment) }, []);
    const lit = during ? this.rows.get(row) : null;
    if (lit === this.lit) return;
    this.lit?.classList.remove("latest");
    (this.lit = lit)?.classList.add("latest");
    if (lit) lit.closest(".scrolled").scrollTop = lit.offsetTop - 60;
  }
}
