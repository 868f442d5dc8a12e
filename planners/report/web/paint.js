// The overlays that lie on the ground. The world's own shader paints them, so they follow any slope or stair.

const PAINTS = { fog: "#39424f", view: "#f2b705", hostile: "#e0231a" };
const KIND_COLORS = { open: "#bfe3c0", duck: "#2aa7c9", crawl: "#7a4fd0", narrow: "#e377c2", crossing: "#ef8a17", closed: "#4a3b35" };
const LOW_SIGHT = 0.4; // m over the ground: the back of someone who crawls
const PATCH_PIXELS = 2048;

const inShader = (color) => `vec3(${bytesOf(color)}) / 255.0`;

const PAINT_SHADER = `
  varying vec3 spot;
  uniform sampler2D patches, field;
  uniform highp sampler2D chart;
  uniform vec4 patchesBox, fieldBox, chartBox; // a corner, and the size
  uniform bool patchesOn, fieldOn, fogOn, kindsOn;
  uniform float tick, level, stature;
  uniform vec3 kindColors[8];
  uniform vec3 eyes[${MAX_EYES}], views[${MAX_EYES}]; // a view is a heading, half its angle, and a range

  vec4 within(highp sampler2D picture, vec4 box, vec2 at, vec4 outside) {
    vec2 uv = (at - box.xy) / box.zw;
    return uv == clamp(uv, 0.0, 1.0) ? textureLod(picture, uv, 0.0) : outside;
  }

  // The metres by which a spot is inside a field of view.
  float inView(int n) {
    vec2 line = spot.xy - eyes[n].xy;
    float off = abs(mod(atan(line.y, line.x) - views[n].x + PI, PI2) - PI);
    return min(views[n].z - length(line), views[n].y > 3.14 ? 1e3 : (views[n].y - off) * length(line));
  }

  bool sees(int n, float height) {
    return inSight(n, spot + vec3(0.0, 0.0, height) - eyes[n]);
  }

  vec3 painted(vec3 color) {
    vec3 facing = normalize(cross(dFdx(spot), dFdy(spot)));
    float pixel = length(fwidth(spot.xy));
    bool lying = abs(facing.z) > 0.6;
    // A wall is known once the ground before it is.
    vec2 cell = within(chart, chartBox, spot.xy + (lying ? 0.0 : 0.15) * facing.xy, vec4(1e9)).rg;
    bool known = cell.r <= tick;
    if (lying && patchesOn) {
      vec4 soil = within(patches, patchesBox, spot.xy, vec4(0.0));
      color = mix(color, soil.rgb * (0.55 + 0.5 * color.g), soil.a);
    }
    if (lying && kindsOn && known && cell.g > 0.0) color = mix(color, kindColors[int(cell.g)], 0.7);
    if (fogOn && !known) color = mix(color, ${inShader(PAINTS.fog)}, 0.45);
    if (!lying) return color;

    bool watched = views[0].z > 0.0 && spot.z < eyes[0].z && inView(0) > 0.0 && sees(0, 0.15);
    if (watched) color = mix(color, ${inShader(PAINTS.view)}, 0.18);
    if (fieldOn && abs(spot.z - level) < 1.2) {
      vec4 stress = within(field, fieldBox, spot.xy, vec4(0.0));
      color = mix(color, stress.rgb, stress.a);
    }
    if (watched && inView(0) < 2.0 * pixel) color = ${inShader(PAINTS.view)};
    float danger = 0.0;
    for (int n = 1; n < int(rows); n++) {
      if (views[n].z == 0.0 || spot.z > max(eyes[n].z, level + 1.2) || inView(n) < 0.0) continue;
      float stripe = step(0.5, fract(2.5 * (spot.x + spot.y)));
      float seen = sees(n, ${LOW_SIGHT}) ? 0.42 : sees(n, stature) ? 0.08 + 0.2 * stripe : 0.0;
      danger = max(danger, seen > 0.0 && inView(n) < 2.0 * pixel ? 0.9 : seen);
    }
    return mix(color, ${inShader(PAINTS.hostile)}, danger);
  }`;

class Paint {
  constructor(solid, sight, { patches, map, stature }) {
    const vectors = () => Array.from({ length: MAX_EYES }, () => new THREE.Vector3());
    const colors = Array.from({ length: 8 }, (_, n) => bytesOf(KIND_COLORS[map?.names[n]] ?? PAINTS.fog));
    this.uniforms = { ...sight.uniforms };
    this.set({ eyes: vectors(), views: vectors(), stature, kindColors: colors.flat().map((byte) => byte / 255) });
    this.set({ tick: 0, level: 0, patchesOn: false, fieldOn: false, fogOn: false, kindsOn: false });
    for (const name of ["patches", "field", "chart"]) this.lay(name, null, [0, 0], [1, 1]);
    if (patches.length) this.layPatches(patches);
    if (map) this.layMap(map);
    paintWith(solid, this.uniforms, SIGHT_SHADER + PAINT_SHADER);
  }

  set(values) {
    for (const [name, value] of Object.entries(values)) (this.uniforms[name] ??= {}).value = value;
  }

  lay(name, texture, corner, size) {
    if (texture) texture.needsUpdate = true;
    this.set({ [name]: texture, [`${name}Box`]: new THREE.Vector4(...corner, ...size) });
  }

  layPatches(patches) {
    const box = new THREE.Box2().setFromPoints(patches.flatMap(({ outline }) => outline.map((at) => new THREE.Vector2(...at))));
    const size = box.expandByScalar(0.1).getSize(new THREE.Vector2());
    const pen = element("canvas", { width: PATCH_PIXELS, height: PATCH_PIXELS }).getContext("2d");
    pen.scale(PATCH_PIXELS / size.x, PATCH_PIXELS / size.y);
    for (const { outline, color } of patches) {
      pen.beginPath();
      for (const [x, y] of outline) pen.lineTo(x - box.min.x, y - box.min.y);
      pen.fillStyle = `rgb(${color})`;
      pen.fill("evenodd");
    }
    this.lay("patches", Object.assign(new THREE.CanvasTexture(pen.canvas), { flipY: false }), box.min, size);
  }

  layMap({ corner, cell, columns, ticks, kinds }) {
    const cells = new Float32Array(2 * ticks.length);
    ticks.forEach((tick, n) => ([cells[2 * n], cells[2 * n + 1]] = [tick, kinds[n]]));
    const rows = ticks.length / columns;
    const texture = new THREE.DataTexture(cells, columns, rows, THREE.RGFormat, THREE.FloatType);
    this.lay("chart", texture, corner, [cell * columns, cell * rows]);
  }

  // A square of RGBA bytes round a place.
  layField(pixels, side, spacing, { x, y }) {
    const texture = this.uniforms.field.value ?? new THREE.DataTexture(null, side, side);
    Object.assign(texture, { magFilter: THREE.LinearFilter, minFilter: THREE.LinearFilter }).image.data = pixels;
    const size = side * spacing;
    this.lay("field", texture, [x - size / 2, y - size / 2], [size, size]);
  }

  // With no `eye`, that row sees nothing.
  view(row, eye) {
    this.uniforms.views.value[row].set(eye?.heading ?? 0, eye?.half ?? 0, eye?.range ?? 0);
    if (eye) this.uniforms.eyes.value[row].copy(eye.position);
  }
}
