// Two layouts side by side, under one camera, and who gains and who loses by the second.

const CHANGE_COLORS = { gain: "#2f6db5", loss: "#d9541e" };
const SAME = 0.01; // of someone's cost, within which it has not changed
const BINS = 20; // of the histogram, on each side of no change

// Each half of the canvas shows the middle of what the camera sees, with one layout in it.
class PairedStage extends Stage {
  sides = [];

  shiftOf(side) {
    return ((2 * side - 1) * this.canvas.clientWidth) / 4;
  }

  look(view) {
    super.look(view);
    const size = this.focus.getSize(new THREE.Vector3()).addScalar(2);
    const aspect = this.canvas.clientWidth / this.canvas.clientHeight / 2 || 1;
    this.overhead.zoom = 1.7 / Math.max(1.2 * size.y, size.x / aspect);
    const farther = Math.max(1, (1.15 * size.x) / size.length() / aspect);
    if (view === "whole") this.camera.position.sub(this.orbit.target).multiplyScalar(farther).add(this.orbit.target);
    this.orbit.zoomToCursor = false;
    this.orbit.update();
  }

  render() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.renderer.setScissorTest(true);
    this.sides.forEach((_, side) => {
      this.sides.forEach(({ solid, places, doors }, n) => {
        for (const thing of [solid, places, doors, this.outline.children[n]]) thing.visible = n === side;
      });
      this.renderer.setViewport(this.shiftOf(side), 0, width, height);
      this.renderer.setScissor((side * width) / 2, 0, width / 2, height);
      super.render();
    });
  }

  // The layout under the pointer, and what of it is there.
  sideHit({ clientX, clientY }) {
    const { left, width } = this.canvas.getBoundingClientRect();
    const side = +(clientX > left + width / 2);
    return [side, this.hits({ clientX: clientX - this.shiftOf(side), clientY }).find((hit) => hit.object === this.sides[side].solid)];
  }
}

const signed = (value) => (Number.isNaN(value) ? "–" : (value > 0 ? "+" : "") + (+value.toPrecision(3)).toLocaleString("en").replace("-", "−"));

// For each person: the second layout's cost less the first's, and which way that is, if any.
function changesOf({ sides: [first, second] }) {
  const changes = second.map((value, person) => value - first[person]);
  const kinds = Array.from(changes, (change, person) => (Math.abs(change) > SAME * first[person] ? (change < 0 ? "gain" : "loss") : ""));
  return { changes, kinds };
}

function gainsOf(cost) {
  const { changes, kinds } = changesOf(cost);
  const counted = changes.filter((change) => !Number.isNaN(change));
  const most = counted.reduce((a, b) => Math.max(a, Math.abs(b)), 0);
  const bins = new Uint32Array(2 * BINS + 1);
  changes.forEach((change, person) => Number.isNaN(change) || bins[BINS + (kinds[person] ? Math.sign(change) * Math.ceil((BINS * Math.abs(change)) / most) : 0)]++);
  const [tallest, width] = [Math.max(...bins), 400 / bins.length];
  const svg = drawn("svg", { viewBox: "0 0 440 56", role: "img", "aria-label": `People by their change in ${cost.label}` });
  bins.forEach((count, n) => {
    const height = count && Math.max((40 * count) / tallest, 1.5);
    const fill = n === BINS ? "#aab3bf" : CHANGE_COLORS[n < BINS ? "gain" : "loss"];
    svg.append(drawn("rect", { x: 20 + n * width, y: 42 - height, width: width - 1, height, fill }, drawn("title", {}, count)));
  });
  svg.append(drawn("line", { class: "grid", x1: 20, x2: 420, y1: 42, y2: 42 }));
  for (const [side, anchor] of [[-1, "start"], [0, "middle"], [1, "end"]]) {
    svg.append(drawn("text", { x: 220 + 200 * side, y: 54, "text-anchor": anchor }, `${signed(side * most || 0)} ${cost.unit}`));
  }
  const [gain, loss] = ["gain", "loss"].map((kind) => kinds.filter((each) => each === kind).length);
  const says = (count, words, color) => element("output", { style: `color:${color}` }, `${count.toLocaleString("en")} ${words}`);
  const counts = [says(gain, "gain", CHANGE_COLORS.gain), says(counted.length - gain - loss, `within ${100 * SAME}%`, "#566170"), says(loss, "lose", CHANGE_COLORS.loss)];
  return element("div", { class: "plot gains" }, element("span", {}, cost.label), ...counts, svg);
}

function changeColumn(cost) {
  const { changes, kinds } = changesOf(cost);
  const cell = (person) => {
    const title = cost.sides.map((values) => figured(values[person])).join(" to ");
    return element("span", { title, style: `color:${CHANGE_COLORS[kinds[person]] ?? "#566170"}` }, signed(changes[person]));
  };
  return { title: `${cost.label.replace("travel ", "")}, ${cost.unit}`, values: changes.map((change) => change || 0), cell };
}

function showLayouts({ sides, names, costs }) {
  const stage = Object.assign(new PairedStage(), { origin: sides[0].origin });
  stage.sides = sides.map((side) => new Grounds(stage, side));
  const both = (key) => stage.sides.some((side) => side[key].children.length) && new THREE.Group().add(...stage.sides.map((side) => side[key]));
  stage.layer("Places", both("places"), VENUE_COLORS.area);
  stage.layer("Doors", both("doors"), DOOR.open);
  for (const side of stage.sides) side.shut(() => false);
  const others = sides[1].storeys.filter((z) => sides[0].storeys.every((level) => Math.abs(level - z) > UNDER_CUT));
  const storeys = [...sides[0].storeys, ...others].sort((a, b) => a - b);
  const showStorey = storeyChooser(stage, storeys);
  const overlay = new Overlay(stage, sides.map(({ usage }, n) => new UsageMap(stage.sides[n].solid, usage)), "peak");
  stage.ondraw = () => {
    for (const side of stage.sides) side.draw(storeys);
    overlay.draw();
    showStorey();
  };
  onTap(stage.canvas, (event) => {
    const [side, hit] = stage.sideHit(event);
    stage.origin = sides[side].origin;
    stage.describe(hit);
    if (hit && stage.renderer) byId("picked").append(overlay.maps[side].at(hit.point));
  });
  byId("views").firstElementChild.remove();
  byId("transport").replaceWith(element("div", { id: "sides" }, ...sides.map(({ name }) => element("h2", {}, name))));

  const changed = costs.filter(({ sides }) => sides.some((values) => values.some((value) => value > 0)));
  byId("gains").append(element("h2", {}, `Who gains and who loses in ${sides[1].name}`), ...changed.map(gainsOf));
  new Roster(byId("people"), names, changed.map(changeColumn));
  stage.cutAbove(storeys[0] ?? Math.max(...sides.map(({ focus }) => focus[5])));
  stage.look("top");
  stage.draw();
  window.stage = stage;
  document.body.dataset.ready = "";
}

unpack(bytesIn(byId("data"))).then(showLayouts);
