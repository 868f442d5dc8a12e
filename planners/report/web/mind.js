// What the agent has in mind, in the panel: its readings, its stresses, its nets and their trace.

const TRACE = { past: 7, coming: 2 }; // events shown round the playhead
const SIGNAL = { distance: "distance, m", angle: "angle, °", level: "level" };

const worded = (move) => move.replaceAll("_", " ");

function numeral(value, digits = 2) {
  if (value === undefined || Number.isNaN(value)) return "";
  if (!Number.isFinite(value)) return "–";
  return value.toFixed(Math.abs(value) < 1000 ? digits : 0).replace(/^-(?=[0.]+$)/, "");
}

function showNow(decisions, n, seers) {
  const rows = [
    ["Move", worded(decoded(decisions.move, n))],
    ["Attends to", decoded(decisions.attention, n)],
    ["Notices", decoded(decisions.noticed, n).join(", ") || "nothing"],
  ];
  const states = decoded(decisions.states, n).map((names) => names.join(": "));
  if (document.querySelector(".net")) rows.push(["States", element("span", { title: states.join("\n") }, states.join(", ") || "none")]);
  if (seers) rows.push(["Seen by", element("span", { class: seers.length ? "bad" : "" }, seers.join(", ") || "nobody")]);
  byId("now").replaceChildren(...rows.map((row) => tableRow(...row)));
}

// The candidates from above and close up, in metres, with the agent facing right.
function showSteps({ feet, headings, chosen }, n) {
  const rows = rowOf(feet, "values", n, 4);
  const outline = (k, size) => atFoot(rows.subarray(4 * k), SOLE, size).filter((_, axis) => axis % 3 < 2).join(" ");
  const ranked = [...rowOf(feet, "shades", n).entries()].sort(([, a], [, b]) => b - a);
  const marks = ranked.map(([k, shade]) =>
    shade === BARRED
      ? drawn("path", { class: "refused", stroke: CHOICE_COLORS.refused, d: `M${rows.subarray(4 * k, 4 * k + 2)}m-.015 -.015l.03 .03m0 -.03l-.03 .03` })
      : drawn("polygon", { points: outline(k, CANDIDATE_SIZE), fill: `rgb(${shadeOf(shade)})` }),
  );
  if (chosen[n] >= 0) marks.push(drawn("polygon", { class: "chosen", stroke: CHOICE_COLORS.chosen, points: outline(chosen[n], 1) }));
  const turned = drawn("g", { transform: `scale(1 -1) rotate(${(-180 * headings[n]) / Math.PI})` }, ...marks);
  const rings = [0.5, 1].map((r) => drawn("circle", { r }));
  byId("steps").replaceChildren(...rings, drawn("path", { class: "body", d: "M-.05 -.2L.07 0L-.05 .2z" }), turned);
}

// Every behaviour of the run keeps its row, so that the panel stays still.
function showShares({ names, columns }, n) {
  const total = columns.reduce((sum, column) => sum + (column[n] || 0), 0);
  const rows = names.map((name, k) => {
    const stress = columns[k][n];
    if (Number.isNaN(stress)) return filled(tableRow(name, "", "", "off"), { class: "idle" }, []);
    const share = (100 * stress) / total || 0;
    const bar = element("td", { class: "bar" }, element("i", { style: `width:${share}%` }));
    return tableRow(name, bar, `${share.toFixed(0)}%`, numeral(stress));
  });
  byId("shares").replaceChildren(...rows);
}

// A row for each sensor, with the parts of its signal side by side.
function showReadings({ names, columns }, n) {
  const sensors = new Map();
  names.forEach((name, k) => {
    const [, sensor = name, part = "level"] = name.match(/^(.*)\.(distance|angle|level)$/s) ?? [];
    const text = part === "angle" ? numeral((columns[k][n] * 180) / Math.PI, 0) : numeral(columns[k][n]);
    sensors.set(sensor, { ...sensors.get(sensor), [part]: text });
  });
  const rows = [...sensors].map(([sensor, parts]) => tableRow(sensor, ...Object.keys(SIGNAL).map((part) => parts[part] ?? "")));
  byId("readings").replaceChildren(filled(tableRow("", ...Object.values(SIGNAL)), { class: "idle" }, []), ...rows);
}

// The second net of a kind is named "Escape 2", and lights the same diagram as the first.
function showStates(states) {
  for (const net of document.querySelectorAll(".net")) {
    const active = states.filter(([name]) => name.replace(/ \d+$/, "") === net.dataset.net).map(([, state]) => state);
    net.classList.toggle("idle", !active.length);
    net.querySelector("output").textContent = active.join(", ") || "not running";
    for (const state of net.querySelectorAll("[data-state]")) state.classList.toggle("active", active.includes(state.dataset.state));
  }
}

function showTrace(events, last, seek) {
  const count = TRACE.past + TRACE.coming;
  const first = Math.max(Math.min(last + 1 - TRACE.past, events.length - count), 0);
  const rows = events.slice(first, first + count).map(([time, net, kind, detail], n) => {
    const row = tableRow(time.toFixed(2), net, kind, detail);
    const className = first + n > last ? "idle" : first + n === last ? "latest" : "";
    return Object.assign(row, { className, title: `${net}: ${kind} ${detail}`, onclick: () => seek(time) });
  });
  byId("trace").replaceChildren(...rows);
}
