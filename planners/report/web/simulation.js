// A simulation's part of the report: all that it adds moves with the player.

const MOVE_COLORS = {
  walk: "#b9c6d6",
  wait: "#5b6472",
  duck: KIND_COLORS.duck,
  sideways: KIND_COLORS.narrow,
  stride_over: "#17753a",
  step_over: "#8fbf26",
  climb: "#8c564b",
  jump: KIND_COLORS.crossing,
  crawl: KIND_COLORS.crawl,
};
const BROW = 0.11; // m from the top of the body down to the eyes
const GAZE_TURN = 0.25; // s that the field of view takes to follow a new gaze

// Under the timeline: the moves, and when the agent is seen.
function showBands({ moves, exposures, observers }, duration) {
  if (!duration) return;
  const span = (first, last, title, color) => {
    const [left, right] = [first, last].map((seconds) => 100 * Math.min(Math.max(seconds / duration, 0), 1));
    return element("i", { title, style: `left:${left}%;width:${right - left}%;background:${color}` });
  };
  const band = (id, spans) => {
    const node = element("div", { id, class: "band" });
    for (const each of spans) node.append(each);
    return node;
  };
  const made = moves.map(([time, move], n) => span(time, moves[n + 1]?.[0] ?? duration, worded(move), MOVE_COLORS[move]));
  const seen = exposures.flatMap((spans, n) => spans.map((ends) => span(...ends, `seen by ${observers[n].name}`, PAINTS.hostile)));
  const key = [...new Set(moves.map(([, move]) => move))].map((move) => swatch(MOVE_COLORS[move], worded(move)));
  if (seen.length) key.push(swatch(PAINTS.hostile, "seen"));
  byId("track").append(band("moves", made), band("seen", seen), element("div", { class: "key" }, ...key));
}

// The key to each overlay, which shows while that is on.
class Legend {
  constructor({ map, stature }) {
    const ramp = element("b", { style: `background:linear-gradient(to right,${RAMP})` });
    this.ends = { fields: [element("output"), element("output")], feet: [element("output"), element("output")] };
    const scale = (title, [low, high]) => element("span", { class: "scale" }, title, low, ramp.cloneNode(), high);
    const red = PAINTS.hostile;
    const keys = {
      "Stress field": [scale("Field", this.ends.fields), swatch(CHOICE_COLORS.closed, "closed")],
      "Candidate steps": [scale("Steps", this.ends.feet), swatch(CHOICE_COLORS.chosen, "chosen"), swatch(CHOICE_COLORS.refused, "× refused")],
      "Observers' view": [
        swatch(`${red}80`, `in sight at ${LOW_SIGHT} m`),
        swatch(`repeating-linear-gradient(45deg,${red}70 0 2px,${red}18 2px 4px)`, `only at ${stature.toFixed(2)} m`),
      ],
      Map: (map?.names ?? []).filter((name) => KIND_COLORS[name]).map((name) => swatch(KIND_COLORS[name], name)),
    };
    this.rows = Object.entries(keys).map(([name, parts]) => [name, element("div", { class: "key", hidden: "" }, ...parts)]);
    byId("view").append(element("div", { id: "legend" }, ...this.rows.map(([, row]) => row)));
  }

  show(decisions, n) {
    for (const [name, [low, high]] of Object.entries(this.ends)) {
      const [least, most] = decisions[name].scales.subarray(2 * n);
      [low.textContent, high.textContent] = [numeral(least), Number.isNaN(most) ? "" : `≥ ${numeral(most)}`];
    }
  }
}

class Simulation {
  constructor(stage, player, agent) {
    const { decisions, map, patches } = agent;
    Object.assign(this, { stage, player, agent, eventTimes: agent.events.map(([time]) => time) });
    this.movers = agent.movers.map(moverOf);
    this.observers = agent.observers.map(observerOf);
    this.actors = [...this.movers, ...this.observers];
    this.goal = agent.goal && new Timetable(agent.goal);
    const [world] = stage.solids.children;
    this.sight = new Sight([world, ...this.movers.map((mover) => mover.thing)], Math.min(1 + this.observers.length, MAX_EYES));
    this.paint = new Paint(world, this.sight, agent);
    this.legend = new Legend(agent);

    const group = (things = []) => things.reduce((all, thing) => all.add(thing), new THREE.Group());
    const labels = [...this.actors.map((actor) => actor.label), ...patches.map((patch) => patchPin(stage, patch))];
    stage.layer("actors", group(this.actors.map((actor) => actor.thing)));
    this.choices = decisions && new Choices(stage, this.paint, decisions);
    stage.layer("Field of view", decisions && group(), PAINTS.view);
    this.attention = stage.layer("Attention", decisions && group(), ACTOR_COLORS.noticed);
    this.sightLines = stage.layer("Observers' view", this.observers.length && group(), PAINTS.hostile);
    stage.layer("Fog", map && group(), PAINTS.fog);
    stage.layer("Map", map && group(), KIND_COLORS.duck, false);
    stage.layer("Ground", patches.length && group(), ACTOR_COLORS.ground);
    stage.layer("Names", labels.length && group(labels), ACTOR_COLORS.unnoticed);
    showBands(agent, player.duration);
  }

  isOn(name) {
    return this.stage.layers.get(name)?.box?.checked ?? false;
  }

  seek(moment, frame) {
    const { agent, stage, player } = this;
    const { decisions, exposures, events } = agent;
    const n = decisions ? Math.max(lastBy(decisions.time, moment), 0) : -1;
    const seers = this.observers.filter((_, k) => exposures[k].some((ends) => lastBy(ends, moment) === 0));
    const noticed = decisions ? decoded(decisions.noticed, n) : [];
    for (const actor of this.actors) {
      actor.show(moment, seers.includes(actor) ? "seeing" : noticed.includes(actor.name) ? "noticed" : "unnoticed");
    }
    if (this.goal) stage.layers.get("goal").group.children[0].position.copy(this.goal.at(moment).position);
    this.paint.set({ tick: moment * (agent.map?.rate ?? 0) + 1e-3, level: stage.ground.z });

    const position = stage.ground.clone().setZ(player.walk.tops[frame] - BROW);
    const lines = (points, color) => segments(points.flatMap((point) => [...position, ...point]), color, 2);
    if (this.sightLines) refill(this.sightLines, lines(seers.map((seer) => seer.position), PAINTS.hostile));
    if (decisions) {
      const focus = pointAt(decisions.foci, n);
      this.eye = { position, heading: this.gaze(n, moment), ...agent.senses };
      const spot = dots(Float32Array.from(focus), ACTOR_COLORS.noticed, 9);
      refill(this.attention, lines([focus], ACTOR_COLORS.noticed).add(spot));
      showNow(decisions, n, this.observers.length > 0 && seers.map((seer) => seer.name));
    }
    if (decisions && n !== this.decision) {
      this.choices.show(n);
      this.legend.show(decisions, n);
      showSteps(decisions, n);
      showShares(decisions.stresses, n);
      showReadings(decisions.readings, n);
      showStates(decoded(decisions.states, n));
    }
    const event = lastBy(this.eventTimes, moment);
    if (events.length && event !== this.event) showTrace(events, event, (time) => player.scrub(time));
    Object.assign(this, { decision: n, event });
  }

  gaze(n, moment) {
    const { gazes, time } = this.agent.decisions;
    const turn = gazes[n] - gazes[Math.max(n - 1, 0)];
    const left = Math.min(Math.max(1 - (moment - time[n]) / GAZE_TURN, 0), 1);
    return gazes[n] - left * Math.atan2(Math.sin(turn), Math.cos(turn));
  }

  // Before each picture, since a switch may have changed.
  draw() {
    const { stage, paint, sight } = this;
    const on = (name) => this.isOn(name);
    paint.set({ patchesOn: on("Ground"), fieldOn: on("Stress field"), fogOn: on("Fog"), kindsOn: on("Map") });
    for (const [name, row] of this.legend.rows) row.hidden = !on(name);
    const beyond = (observer) => observer.position.distanceTo(stage.ground) - observer.range;
    const nearest = this.observers.toSorted((a, b) => beyond(a) - beyond(b)).slice(0, MAX_EYES - 1);
    [this.eye, ...this.observers.filter((observer) => nearest.includes(observer))].forEach((eye, row) => {
      const shown = on(row ? "Observers' view" : "Field of view");
      paint.view(row, shown ? eye : null);
      if (shown) sight.look(stage.renderer, row, eye.position);
    });
  }
}

function showSimulation(stage, player, agent) {
  const simulation = (window.simulation = new Simulation(stage, player, agent));
  player.onseek = (moment, frame) => simulation.seek(moment, frame);
  stage.ondraw = () => simulation.draw();
  player.seek(0);
  for (const { position } of simulation.actors) stage.focus.expandByPoint(position);
  // From farther and higher than a plan, to take in the ground round the agent.
  stage.followFrom.multiply(new THREE.Vector3(1.35, 1.35, 2.3));
}
