// What keeps to a timetable: movers, observers and a moving goal.

const ACTOR_COLORS = { unnoticed: "#6b7583", noticed: "#a86a00", seeing: "#b3261e", ground: "#5c6b3a" };

// As worlds/moving.py reads one.
class Timetable {
  constructor({ keys, repeat }) {
    Object.assign(this, { keys, repeat, times: keys.map(([time]) => time) });
  }

  at(moment) {
    const { keys, times } = this;
    const when = this.repeat && moment > times[0] ? times[0] + ((moment - times[0]) % (times.at(-1) - times[0])) : moment;
    const n = lastBy(times, when);
    const [from, to] = [keys[Math.max(n, 0)], keys[n + 1] ?? keys[n]];
    const share = from === to ? 0 : (when - from[0]) / (to[0] - from[0]);
    const [, x, y, z, degrees] = from.map((value, k) => value + share * (to[k] - value));
    return { position: new THREE.Vector3(x, y, z), heading: (degrees * Math.PI) / 180 };
  }
}

// Something named, whose pin says whether the agent has noticed it, or it the agent.
class Actor {
  label = new THREE.Group();

  constructor({ name, timetable, half, range }, thing, top) {
    Object.assign(this, { name, half, range, thing, top, timetable: new Timetable(timetable) });
  }

  show(moment, state) {
    Object.assign(this, this.timetable.at(moment));
    this.thing.position.copy(this.position);
    this.thing.rotation.z = this.heading;
    if (state !== this.state) refill(this.label, namePin(this.name, ACTOR_COLORS[state], this.position));
    this.state = state;
    this.label.children[0].position.copy(this.top).applyEuler(this.thing.rotation).add(this.position);
  }
}

// It is drawn whole, since the cut would hide a door from above.
function moverOf(mover) {
  const solid = solidOf(mover.mesh);
  solid.traverse((part) => (part.material.clippingPlanes = null));
  const box = new THREE.Box3().setFromArray(mover.mesh.vertices);
  return new Actor(mover, solid, box.getCenter(new THREE.Vector3()).setZ(box.max.z));
}

// An eye with a hood, and a plumb line.
function observerOf(observer) {
  const material = new THREE.MeshLambertMaterial({ color: PAINTS.hostile });
  const hood = new THREE.ConeGeometry(0.16, 0.36, 20).rotateZ(Math.PI / 2).translate(0.16, 0, 0);
  const eye = new THREE.Group().add(
    new THREE.Mesh(new THREE.SphereGeometry(0.13), material),
    new THREE.Mesh(hood, material),
    segments([0, 0, 0, 0, 0, -Math.max(observer.timetable.keys[0][3], 0)], PAINTS.hostile, 2),
  );
  return new Actor(observer, eye, new THREE.Vector3(0, 0, 0.18));
}

// At the middle of its corners, on whatever is nearest there to the walker's ground.
function patchPin(stage, { name, outline }) {
  const [x, y] = [0, 1].map((axis) => outline.reduce((sum, corner) => sum + corner[axis], 0) / outline.length);
  const down = new THREE.Raycaster(new THREE.Vector3(x, y, 1e4), new THREE.Vector3(0, 0, -1));
  const heights = down.intersectObjects(stage.solids.children, false).map((hit) => hit.point.z);
  const [z = 0] = heights.sort((a, b) => Math.abs(a) - Math.abs(b));
  return namePin(name, ACTOR_COLORS.ground, new THREE.Vector3(x, y, z));
}
