// A table of people that can be searched and sorted. It draws more rows only as it is scrolled.

const ROWS_AT_ONCE = 60;

const figured = (value) => value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) >= 100 ? 0 : 1 });

class Roster {
  // A column has a `title`, the `values` to sort by, and maybe a `cell` that draws a person's.
  // `wordsOf` gives what a search looks in.
  constructor(parent, names, columns, { wordsOf = (person) => names[person], pick } = {}) {
    Object.assign(this, { names, wordsOf, pick, sign: 1, columns: [{ title: "Name", values: names }, ...columns] });
    this.search = element("input", { type: "search", id: "search", placeholder: "Search", "aria-label": "Search the people" });
    this.count = element("output", { id: "found" });
    this.heads = this.columns.map((column) => {
      const button = Object.assign(element("button", { class: "link", title: column.hint ?? "" }, column.title), { onclick: () => this.sort(column) });
      return element("th", { class: column.class ?? "" }, button);
    });
    this.body = element("tbody");
    this.box = element("div", { class: "scrolled" }, element("table", { id: "roster" }, element("thead", {}, element("tr", {}, ...this.heads)), this.body));
    this.search.oninput = () => this.fill();
    this.box.onscroll = () => this.box.scrollTop + 2 * this.box.clientHeight > this.box.scrollHeight && this.extend();
    parent.append(element("div", { class: "row" }, this.search, this.count), this.box);
    this.order = names.map((_, person) => person);
    this.fill();
  }

  // Names begin from A, and figures from the largest.
  sort(column) {
    const { values } = column;
    this.sign = column === this.sorted ? -this.sign : values === this.names ? 1 : -1;
    this.sorted = column;
    const compare = values === this.names ? new Intl.Collator("en", { numeric: true }).compare : (a, b) => a - b;
    this.order.sort((a, b) => this.sign * compare(values[a], values[b]) || a - b);
    this.heads.forEach((head, n) => head.setAttribute("aria-sort", this.columns[n] !== column ? "none" : this.sign > 0 ? "ascending" : "descending"));
    this.fill();
  }

  fill() {
    const wanted = this.search.value.trim().toLowerCase();
    if (wanted) this.words ??= this.names.map((_, person) => this.wordsOf(person).toLowerCase());
    this.found = wanted ? this.order.filter((person) => this.words[person].includes(wanted)) : this.order;
    this.count.textContent = `${this.found.length.toLocaleString("en")} of ${this.names.length.toLocaleString("en")}`;
    this.body.replaceChildren();
    this.box.scrollTop = 0;
    this.extend();
  }

  extend() {
    const first = this.body.children.length;
    for (const person of this.found.slice(first, first + ROWS_AT_ONCE)) {
      const name = element(this.pick ? "button" : "span", { class: "link", title: this.names[person] }, this.names[person]);
      const cells = this.columns.slice(1).map(({ values, cell }) => element("td", {}, cell?.(person) ?? figured(values[person])));
      const row = Object.assign(element("tr", {}, element("th", {}, name), ...cells), { person, onclick: () => this.pick?.(person) });
      row.classList.toggle("latest", person === this.marked);
      this.body.append(row);
    }
  }

  mark(person) {
    this.marked = person;
    for (const row of this.body.children) row.classList.toggle("latest", row.person === person);
  }
}
