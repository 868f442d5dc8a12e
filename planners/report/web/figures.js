// A crowd's people: simple figures, all in one draw, and the mannequin for whoever has its motion.

const GIRTH = 24.5; // kg/m², the body mass index of the figure as it is built
const HIP = 0.5; // of the stature
const CARRIED = { ahead: 0.17, high: 0.62 }; // m from the body's axis to a load; its height, of the stature
const DOT_FROM = 0.09; // m to a pixel, from which a person is also a dot; from above, half that
const MANY = 2000; // people in view, from which dots alone show them
const AROUND = 4; // m from someone's feet, which holds their load and their shadow
const STEP_RATE = 5.8; // rad/s of a leg's swing
const STRIDE_SHADER = `
  // A stride is how far the legs are swung, and then 1 for a carrier.
  transformed.x += swing.x * stride.x + mix(swing.y * stride.x, 0.5 * swing.z, stride.y);
  transformed.z += 0.4 * swing.z * stride.y;`;

// Of height 1 and facing +x. `swing` is how far each vertex moves ahead: with a stride, if it is of a
// leg or of an arm; and to hold a load.
function figureGeometry() {
  const limb = (top, bottom, low, high, sides) => new THREE.CylinderGeometry(top, bottom, high - low, sides).rotateX(Math.PI / 2).translate(0, 0, (low + high) / 2);
  const parts = [
    [limb(0.115, 0.088, 0.47, 0.83, 6).rotateZ(Math.PI / 6).scale(0.6, 1, 1), 0, 0],
    [new THREE.SphereGeometry(0.07, 6, 4).rotateX(Math.PI / 2).translate(0.008, 0, 0.93), 0, 0],
    [new THREE.ConeGeometry(0.03, 0.05, 3, 1, true).rotateZ(-Math.PI / 2).translate(0.08, 0, 0.93), 0, 0],
    ...[1, -1].flatMap((side) => [
      [limb(0.048, 0.03, 0, HIP, 4).translate(0, 0.048 * side, 0), HIP, side],
      [limb(0.026, 0.018, 0.46, 0.81, 3).translate(0, 0.115 * side, 0), 0.81, -0.8 * side],
    ]),
  ];
  const [vertices, normals, faces, swings] = [[], [], [], []];
  for (const [{ attributes, index }, joint, side] of parts) {
    faces.push(...Array.from(index.array, (corner) => corner + swings.length));
    vertices.push(...attributes.position.array);
    normals.push(...attributes.normal.array);
    for (let n = 0; n < attributes.position.count; n++) {
      const lever = joint - attributes.position.getZ(n);
      swings.push(joint > HIP ? [0, side * lever, lever] : [side * lever, 0, 0]);
    }
  }
  const geometry = geometryOf({ vertices: Float32Array.from(vertices), normals: Float32Array.from(normals), faces: Uint32Array.from(faces) });
  return geometry.setAttribute("swing", new THREE.BufferAttribute(Float32Array.from(swings.flat()), 3));
}

// Upright copies of one shape, which are placed anew for every picture.
class Copies extends THREE.InstancedMesh {
  constructor(geometry, material, count) {
    super(geometry, material, count);
    Object.assign(this, { count: 0, frustumCulled: false });
  }

  place({ x, y, z, heading }, ahead, up, depth, width, height) {
    const [cos, sin, cells, n] = [Math.cos(heading), Math.sin(heading), this.instanceMatrix.array, 16 * this.count++];
    [cells[n], cells[n + 1], cells[n + 4], cells[n + 5], cells[n + 10]] = [cos * depth, sin * depth, -sin * width, cos * width, height];
    [cells[n + 12], cells[n + 13], cells[n + 14]] = [x + cos * ahead, y + sin * ahead, z + up];
    this.instanceMatrix.needsUpdate = true;
  }
}

class Figures extends THREE.Group {
  shown = []; // the people in the last picture, in the order of `dots`

  constructor(tracks, days, { bodies, walks }) {
    super();
    const count = tracks.people.length;
    Object.assign(this, { tracks, days, bodies, walks: new Map() });
    for (const walk of walks) this.walks.set(walk.person, [...(this.walks.get(walk.person) ?? []), walk]);
    const marking = { stencilWrite: true, stencilRef: 1, stencilZPass: THREE.ReplaceStencilOp };
    const material = new THREE.MeshLambertMaterial(marking);
    material.onBeforeCompile = (shader) => {
      shader.vertexShader = shader.vertexShader
        .replace("void main() {", "attribute vec3 swing;\nattribute vec2 stride;\n$&")
        .replace("#include <begin_vertex>", `$&${STRIDE_SHADER}`);
    };
    this.strides = new THREE.InstancedBufferAttribute(new Float32Array(2 * count), 2);
    this.simple = new Copies(figureGeometry().setAttribute("stride", this.strides), material, count);
    this.simple.instanceColor = new THREE.InstancedBufferAttribute(new Float32Array(3 * count), 3);
    this.loads = new Copies(new THREE.BoxGeometry(), new THREE.MeshLambertMaterial({ color: LOAD_COLOR, ...marking }), count);
    this.room = new Copies(new THREE.RingGeometry(0.88, 1, 20), new THREE.MeshBasicMaterial({ color: COLORS.cylinder }), count);
    this.dots = Object.assign(dots(new Float32Array(3 * count), 0xffffff, 5), { frustumCulled: false });
    this.dots.geometry.setAttribute("color", new THREE.BufferAttribute(new Float32Array(3 * count), 3));
    Object.assign(this.dots.material, { vertexColors: true, clippingPlanes: null });
    this.mannequins = new THREE.Group();
    this.add(this.simple, this.loads, this.dots, this.mannequins);
  }

  // The mannequin of a person, posed; or nothing, outside their walks.
  embodied(person, moment) {
    const walk = this.walks.get(person)?.find(({ begins, time }) => moment >= begins && moment <= begins + time.at(-1));
    if (!walk) return null;
    if (!walk.people) this.mannequins.add((walk.people = new People(this.bodies[walk.body], walk.poses)));
    const { time, begins } = walk;
    const frame = Math.min(lastBy(time, moment - begins), time.length - 2);
    walk.people.pose(frame, frame + 1, (moment - begins - time[frame]) / (time[frame + 1] - time[frame]));
    return walk.people;
  }

  // `colorOf` gives the red, green and blue of a person in a pose.
  show(stage, moment, colorOf) {
    const { tracks, days, simple, loads, room, strides } = this;
    const { position, color } = this.dots.geometry.attributes;
    const [pose, highest, pixel] = [{}, stage.cutHeight - UNDER_CUT, stage.pixelAt(stage.orbit.target)];
    const { projectionMatrix, matrixWorldInverse } = stage.camera;
    const view = new THREE.Frustum().setFromProjectionMatrix(projectionMatrix.clone().multiply(matrixWorldInverse));
    const around = { center: pose, radius: AROUND };
    for (const mannequin of this.mannequins.children) mannequin.visible = false;
    this.shown.length = simple.count = loads.count = room.count = 0;
    for (const person of tracks.people) {
      if (!tracks.pose(person, moment, pose) || pose.z > highest || !view.intersectsSphere(around)) continue;
      const [stature, rgb, load] = [days.stature[person], colorOf(person, pose), decoded(days.loads, person)];
      position.setXYZ(this.shown.length, pose.x, pose.y, pose.z + stature);
      color.array.set(rgb, 3 * this.shown.length);
      this.shown.push(person);
      room.place(pose, days.offset[person], 2 * LIFT, days.radius[person], days.radius[person], 1);
      const mannequin = this.embodied(person, moment);
      if (mannequin) mannequin.visible = true;
      if (mannequin) continue;
      const girth = stature * (days.mass[person] / stature ** 2 / GIRTH) ** 0.35;
      simple.instanceColor.array.set(rgb, 3 * simple.count);
      strides.setXY(simple.count, 0.3 * Math.min(pose.speed, 1.6) * Math.sin(STEP_RATE * moment + person), load ? 1 : 0);
      simple.place(pose, 0, 0, girth, girth, stature);
      if (load) loads.place(pose, CARRIED.ahead + load.size[0] / 2, Math.max(CARRIED.high * stature, load.size[2] / 2), ...load.size);
    }
    for (const attribute of [position, color, strides, simple.instanceColor]) attribute.needsUpdate = true;
    this.dots.geometry.setDrawRange(0, this.shown.length);
    this.dots.material.size = this.shown.length > MANY ? 3 : 5;
    this.dots.visible = pixel > (stage.view === "top" ? DOT_FROM / 2 : DOT_FROM);
    this.dots.position.z = pixel < 4 * DOT_FROM ? 0 : 2 * pixel; // or a slope would hide them
    simple.visible = loads.visible = pixel < (this.shown.length > MANY ? 1 : 4) * DOT_FROM;
    simple.castShadow = loads.castShadow = !this.dots.visible;
  }

  // Whoever is under the pointer and nearest to the eye, unless the scenery is nearer.
  under(stage, event, scenery = Infinity) {
    const { ray } = stage.rayOf(event);
    const [head, foot, nearest] = [0, 0, 0].map(() => new THREE.Vector3());
    let [found, least] = [-1, Infinity];
    this.shown.forEach((person, n) => {
      head.fromBufferAttribute(this.dots.geometry.attributes.position, n);
      foot.copy(head).setZ(head.z - this.days.stature[person]);
      const off = Math.sqrt(ray.distanceSqToSegment(foot, head, nearest));
      const [depth, reach] = [nearest.distanceTo(ray.origin), Math.max(0.25, 5 * stage.pixelAt(head))];
      const rank = this.dots.visible ? off : depth;
      if (off < reach && depth < scenery + 2 * reach && rank < least) [found, least] = [person, rank];
    });
    return found;
  }
}
