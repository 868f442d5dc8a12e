// A crowd's report: the player moves everyone, the doors, the plots and the picked person's day.

const SPEED_RAMP = ["#c81e1e", "#ef8a17", "#d9c400", "#2c9a45", "#2f6db5"]; // from standing
const TOP_SPEED = 2; // m/s, of that ramp
const PICKED = "#ff2d95";
const LEAST_STRIP = 0.03; // of the run, to which a shorter day is widened so that it shows
const LONGEST_CROWD_PLAY = 300; // s; a longer run starts at a higher speed

const linearOf = (bytes) => bytes.map((byte) => LINEAR[byte]);

// Someone's day as a strip of colours.
function stripOf(days, person, duration) {
  const { begins, ends } = days.entries;
  const [first, last] = [entryAt(days, person, -Infinity), entryAt(days, person, Infinity)];
  const widening = Math.max(1, (LEAST_STRIP * duration) / (ends[last] - begins[first] || 1));
  const start = Math.min(begins[first], (1 - LEAST_STRIP) * duration);
  const at = (moment) => `${((100 * (start + widening * (moment - begins[first]))) / (duration || 1)).toFixed(2)}%`;
  const stops = rowsOf(days.entries, person).map((row) => `#0000 0 ${at(begins[row])},${DOING_COLORS[doingOf(days, row)]} 0 ${at(ends[row])},`);
  return element("i", { class: days.finished[person] ? "strip" : "strip unfinished", style: `background-image:linear-gradient(to right,${stops.join("")}#0000 0 100%)` });
}

function rosterOf({ days, duration }, pick) {
  const minutes = (seconds) => seconds.map((value) => value / 60);
  const last = days.finished.map((finished, person) => (finished ? days.entries.ends[entryAt(days, person, Infinity)] ?? 0 : 2 * duration + 1));
  const flagged = (values) => ({ values, cell: (person) => (values[person] ? element("b", { class: "bad" }, figured(values[person])) : "") });
  const columns = [
    { title: "Day", hint: "By when it ends", class: "wide", values: last, cell: (person) => stripOf(days, person, duration) },
    { title: "m", hint: "Metres walked", values: days.length_m },
    { title: "min", hint: "Minutes on the way and in queues", values: minutes(days.travel_s) },
    { title: "kcal", hint: "Energy on the floor", values: days.energy_kcal },
    { title: "Late", hint: "Seconds late, in all", ...flagged(days.late_s) },
    { title: "Missed", hint: "Visits given up", ...flagged(days.missed) },
  ];
  const wordsOf = (person) => {
    const entries = rowsOf(days.entries, person).map((row) => `${doingOf(days, row)}\n${decoded(days.entries.place, row)}\n${decoded(days.entries.note, row)}`);
    return [days.names[person], days.finished[person] ? "" : "did not finish", ...entries].join("\n");
  };
  return new Roster(byId("people"), days.names, columns, { wordsOf, pick });
}

class CrowdPlayer extends Player {
  picked = -1;

  constructor(stage, data) {
    super(stage);
    const { begins, duration, days, charts, grounds } = data;
    const tracks = new Tracks(data.tracks, days.names.length);
    Object.assign(this, { begins, duration, days, tracks, chartTimes: charts.time, storeys: grounds.storeys });
    this.time = Float64Array.from({ length: tracks.frames }, (_, frame) => frame * tracks.step);
    this.grounds = new Grounds(stage, grounds);
    this.figures = stage.layer("People", new Figures(tracks, days, data.motions), DOING_COLORS.walking);
    stage.layer("Room taken", this.figures.room, COLORS.cylinder, false);
    stage.layer("Places", grounds.venues.length && this.grounds.places, VENUE_COLORS.area);
    stage.layer("Doors", grounds.doors.length && this.grounds.doors, DOOR.shut);

    this.showStorey = storeyChooser(stage, grounds.storeys);
    this.colourKey = element("div", { id: "colour-key" });
    chooser("colour", "Colour", [["doing", "what they do"], ["speed", "speed"]], (by) => this.colour(by));
    this.overlay = new Overlay(stage, [new UsageMap(this.grounds.solid, grounds.usage)], "");
    byId("legend").append(this.colourKey);
    this.colour("doing");

    this.day = new DayPanel(data, (moment) => this.scrub(moment), (person) => this.pick(person));
    this.roster = rosterOf(data, (person) => this.pick(person));
    this.plots = charts.plots.map((plot) => new Plot(plot, charts.time, (moment) => this.scrub(moment)));
    byId("plots").replaceChildren(...this.plots.map((plot) => plot.node));
    this.fitTransport();
  }

  // The speed is that which plays the times when anyone moves in a few minutes.
  fitTransport() {
    const { stirs, step } = this.tracks;
    const stirring = step * stirs.filter(Boolean).length;
    this.skip = element("input", { type: "checkbox", id: "skip", checked: "" });
    const label = element("label", { title: "Play only the times when someone moves" }, this.skip, " Skip lulls");
    if (this.duration - stirring > 30) byId("transport").append(label);
    else this.skip.checked = false;
    byId("speed").value = SPEEDS.find((speed) => speed >= 1 && speed * LONGEST_CROWD_PLAY >= stirring) ?? SPEEDS.at(-1);
    byId("timeline").max = this.duration;
    byId("transport").hidden = !this.duration;
  }

  colour(by) {
    const { days } = this;
    const doings = days.doings.map((doing) => linearOf(bytesOf(DOING_COLORS[doing])));
    const speeds = Array.from({ length: 41 }, (_, n) => linearOf(bytesAlong(SPEED_RAMP, n / 40)));
    const done = days.doings.filter((_, n) => days.entries.doing.includes(n));
    if (by === "speed") {
      this.colorOf = (_, { speed }) => speeds[Math.round(40 * Math.min(speed / TOP_SPEED, 1))];
      this.colourKey.replaceChildren(scaleKey("Speed, m/s", SPEED_RAMP, ["0", `${TOP_SPEED / 2}`, `≥ ${TOP_SPEED}`]));
    } else {
      this.colorOf = (person) => doings[days.entries.doing[entryAt(days, person, this.moment)] ?? 0];
      this.colourKey.replaceChildren(element("div", { class: "key" }, ...done.map((doing) => swatch(DOING_COLORS[doing], doing))));
    }
    this.stage.redraw();
  }

  // Whoever is off the floor is shown when they are next on it, or else were last.
  pick(person) {
    const { stage, tracks } = this;
    this.picked = person;
    this.day.open(person);
    this.roster.mark(person);
    const ring = new THREE.Mesh(new THREE.RingGeometry(0.36, 0.48, 32).translate(0, 0, 3 * LIFT), new THREE.MeshBasicMaterial({ color: PICKED }));
    const label = person >= 0 && namePin(this.days.names[person], PICKED, new THREE.Vector3());
    this.marks = stage.layer("picked", label && new THREE.Group().add(ring, new THREE.Group().add(label)));
    stage.layer("Trail", label && groundLines(tracks.trail(person), PICKED, 3), PICKED);
    byId("views").firstElementChild.disabled = person < 0;
    const there = (_, frame) => tracks.row(person, frame) >= 0;
    if (label && !tracks.pose(person, this.moment)) {
      const next = this.time.find((time, frame) => time > this.moment && there(time, frame));
      this.moment = next ?? this.time.findLast(there) ?? this.moment;
    }
    this.seek(this.moment);
    if (label && this.marks.visible) stage.cutAbove(stage.ground.z);
    if (label ? this.marks.visible && stage.view === "whole" : stage.view === "follow") stage.look(label ? "follow" : "whole");
  }

  seek(wanted) {
    const { stage, tracks, picked } = this;
    let moment = Math.min(Math.max(wanted, 0), this.duration);
    if (this.playing && this.skip.checked && !tracks.stirs[tracks.frameAt(moment)]) {
      moment = this.time.find((time, frame) => time > moment && tracks.stirs[frame]) ?? this.duration;
    }
    Object.assign(this, { moment, frame: tracks.frameAt(moment) });
    const pose = picked < 0 ? null : tracks.pose(picked, moment);
    if (this.marks) this.marks.visible = !!pose;
    if (pose) {
      const [ring, { children: [label] }] = this.marks.children;
      ring.position.copy(pose);
      label.position.copy(pose).z += this.days.stature[picked];
      stage.stand(ring.position, stage.view === "follow");
    }
    this.day.show(moment, pose);
    this.grounds.shut((door) => !!bitAt(tracks.shut, this.frame * this.grounds.doors.children.length + door));
    for (const plot of this.plots) plot.show(moment, Math.round((moment / (this.duration || 1)) * (this.chartTimes.length - 1)));
    byId("timeline").value = moment;
    byId("clock").textContent = timeOfDay(this.begins + moment, true);
    stage.redraw();
  }

  // Before each picture, since the cut or the camera may have moved.
  draw() {
    this.figures.show(this.stage, this.moment, this.colorOf);
    this.grounds.draw(this.storeys);
    this.overlay.draw();
    this.showStorey();
  }

  click(event) {
    const { stage } = this;
    const [hit] = stage.hits(event);
    const person = this.figures.parent.visible ? this.figures.under(stage, event, hit?.distance) : -1;
    stage.describe(person < 0 && hit);
    if (person >= 0) this.pick(person);
    else if (hit && stage.renderer) byId("picked").append(this.overlay.maps[0].at(hit.point));
  }
}

// It opens at the first moment with half as many on the move as there ever are.
function showCrowd(data) {
  const stage = Object.assign(new Stage(), { origin: data.origin, followFrom: new THREE.Vector3(3, -7, 10) });
  const player = new CrowdPlayer(stage, data);
  const { stirs, step } = player.tracks;
  const most = stirs.reduce((a, b) => Math.max(a, b));
  stage.cutAbove(data.grounds.storeys[0] ?? data.grounds.focus[5]);
  stage.ondraw = () => player.draw();
  onTap(stage.canvas, (event) => player.click(event));
  stage.look("whole");
  player.moment = step * stirs.findIndex((count) => 2 * count >= most);
  player.pick(-1);
  stage.draw();
  Object.assign(window, { stage, player });
  document.body.dataset.ready = "";
}

unpack(bytesIn(byId("data"))).then(showCrowd);
