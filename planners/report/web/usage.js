// The use of the floor, as an overlay. The world's own shader paints it, so it follows any slope or stair.

const HEAT = ["#fff3b0", "#fdb04a", "#ee5a36", "#b3186d", "#3d0f70"]; // from the least
const MEASURES = { mean: ["Mean density", "/m²"], peak: ["Peak density", "/m²"], energy: ["Energy spent", "kJ/m²"] };
const MAX_TEXELS = 2048; // along a side
const TOP_OF_SCALE = 0.99; // the share of the squares under it, so that a few do not flatten the rest

const USAGE_SHADER = `
  varying vec3 spot;
  uniform highp sampler2D squares; // a share of the scale, or -1; and the height
  uniform vec4 box; // a corner, and the size
  uniform float reach; // m above and below that height, or 0 for no overlay
  const vec3 heat[5] = vec3[](${HEAT.map((color) => `vec3(${bytesOf(color)})`)});

  vec3 painted(vec3 color) {
    bool lying = abs(normalize(cross(dFdx(spot), dFdy(spot))).z) > 0.5;
    vec2 uv = (spot.xy - box.xy) / box.zw;
    vec2 square = textureLod(squares, uv, 0.0).rg;
    if (!lying || uv != clamp(uv, 0.0, 1.0) || square.r < 0.0 || abs(spot.z - square.g) >= reach) return color;
    float along = 4.0 * min(square.r, 0.9999);
    return mix(color, mix(heat[int(along)], heat[int(along) + 1], fract(along)) / 255.0, 0.85);
  }`;

const rounded = (value) => (+value.toPrecision(2)).toLocaleString("en", { maximumSignificantDigits: 2 });

class UsageMap {
  constructor(solid, usage) {
    const { min, max } = new THREE.Box3().setFromArray(usage.centres.length ? usage.centres : [0, 0, 0]);
    this.usage = usage;
    this.texel = usage.cell * Math.ceil((Math.max(max.x - min.x, max.y - min.y) / usage.cell + 1) / MAX_TEXELS);
    this.corner = min.clone().subScalar(usage.cell / 2);
    const [columns, rows] = ["x", "y"].map((axis) => Math.floor((max[axis] - this.corner[axis]) / this.texel) + 1);
    const texture = new THREE.DataTexture(new Float32Array(2 * columns * rows), columns, rows, THREE.RGFormat, THREE.FloatType);
    const box = new THREE.Vector4(this.corner.x, this.corner.y, columns * this.texel, rows * this.texel);
    this.uniforms = { squares: { value: texture }, box: { value: box }, reach: { value: 0 } };
    paintWith(solid, this.uniforms, USAGE_SHADER);
  }

  // Of the squares in one column, the highest under the cut is painted.
  paint(stage, measure, top) {
    const { centres, cell, [measure]: values } = this.usage;
    const texture = this.uniforms.squares.value;
    const state = String([measure, Math.round(2 * stage.cutHeight)]);
    this.uniforms.reach.value = values ? Math.max(0.6, this.texel / 2) : 0;
    if (!values || state === this.state) return;
    this.state = state;
    const { data, width } = texture.image;
    data.fill(-1);
    values.forEach((value, n) => {
      const [x, y, z] = centres.subarray(3 * n, 3 * n + 3);
      const at = 2 * (Math.floor((y - this.corner.y) / this.texel) * width + Math.floor((x - this.corner.x) / this.texel));
      const share = Math.sqrt(Math.max(value, 0) / top);
      const wins = data[at] < 0 || (this.texel > cell && Math.abs(z - data[at + 1]) < this.texel ? share > data[at] : z > data[at + 1]);
      if (wins && isUnder(stage, z)) [data[at], data[at + 1]] = [share, z];
    });
    texture.needsUpdate = true;
  }

  // The figures of the square at a point, in words.
  at({ x, y, z }) {
    const { centres, cell, mean } = this.usage;
    const near = (value, n, reach) => Math.abs(centres[n] - value) <= reach;
    const n = mean.findIndex((_, k) => near(x, 3 * k, cell / 2) && near(y, 3 * k + 1, cell / 2) && near(z, 3 * k + 2, Math.max(0.6, cell / 2)));
    return n < 0 ? "" : Object.entries(MEASURES).map(([key, [title, unit]]) => `; ${title.toLowerCase()} ${rounded(this.usage[key][n])} ${unit}`).join("");
  }
}

// A ramp with its ends and its middle.
function scaleKey(title, ramp, labels) {
  const marks = element("span", {}, ...labels.map((label) => element("output", {}, label)));
  return element("div", { class: "ramp" }, title, element("b", { style: `background:linear-gradient(to right,${ramp})` }), marks);
}

// The choice of a measure for some maps, which share its scale: that of its square root.
class Overlay {
  constructor(stage, maps, measure) {
    Object.assign(this, { stage, maps, key: element("div", { id: "overlay-key" }) });
    const options = Object.entries(MEASURES).map(([key, [title]]) => [key, title.toLowerCase()]);
    chooser("overlay", "Overlay", [["", "none"], ...options], (value) => this.choose(value)).value = measure;
    byId("view").append(element("div", { id: "legend" }, this.key));
    this.choose(measure);
  }

  choose(measure) {
    this.measure = measure;
    this.key.replaceChildren();
    this.stage.redraw();
    if (!measure) return;
    const share = measure === "peak" ? 1 : TOP_OF_SCALE;
    const tops = this.maps.map(({ usage }) => usage[measure].toSorted()[Math.ceil(share * (usage[measure].length - 1))] ?? 0);
    this.top = +Math.max(...tops).toPrecision(2) || 1;
    const labels = ["0", rounded(this.top / 4), (share < 1 ? "≥ " : "") + rounded(this.top)];
    this.key.append(scaleKey(MEASURES[measure].join(", "), HEAT, labels));
  }

  draw() {
    for (const map of this.maps) map.paint(this.stage, this.measure, this.top);
  }
}
