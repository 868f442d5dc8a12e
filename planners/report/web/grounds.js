// Where a crowd is: the venues, the doors, and the choice of a storey.

const VENUE_COLORS = { area: "#4b5a6b", entrance: "#17753a", bench: "#8c564b", counter: "#6a45b8" };
const DOOR = { height: 2, leaf: 0.06, shut: "#b3261e", open: "#17753a" };
const UNDER_CUT = 0.9; // m; what stands nearer than this to the cut is not shown

const isUnder = (stage, z) => z < stage.cutHeight - UNDER_CUT;

class Grounds {
  constructor(stage, { scenery, focus, venues, doors }) {
    this.stage = stage;
    this.solid = stage.addSolid(scenery);
    stage.focus.union(new THREE.Box3().setFromArray(focus));
    byId("cutting").checked ||= scenery.indoors;
    this.places = new THREE.Group();
    this.doors = new THREE.Group();
    for (const venue of venues) this.places.add(this.marked(venue));
    for (const door of doors) this.doors.add(this.hung(door));
  }

  marked({ name, kind, outline }) {
    const box = new THREE.Box3().setFromArray(outline);
    const middle = box.getCenter(new THREE.Vector3());
    const ring = Float32Array.of(...outline, ...outline.subarray(0, 3));
    const label = namePin(name, VENUE_COLORS[kind], middle);
    const mark = new THREE.Group().add(polyline(ring, VENUE_COLORS[kind], 2), new THREE.Group().add(label));
    return Object.assign(mark, { middle, label, north: box.max.y });
  }

  // A leaf while it is shut, and a line on the sill while it is open.
  hung({ name, span }) {
    const [first, last] = [pointAt(span, 0), pointAt(span, 1)];
    const geometry = new THREE.BoxGeometry(first.distanceTo(last), DOOR.leaf, DOOR.height).translate(0, 0, DOOR.height / 2);
    const leaf = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color: DOOR.shut }));
    leaf.position.lerpVectors(first, last, 0.5);
    leaf.rotation.z = Math.atan2(last.y - first.y, last.x - first.x);
    leaf.add(segments([-geometry.parameters.width / 2, 0, DOOR.height, geometry.parameters.width / 2, 0, DOOR.height], DOOR.shut, 4));
    leaf.name = name;
    return Object.assign(new THREE.Group().add(leaf, polyline(span, DOOR.open, 3)), { middle: leaf.position });
  }

  shut(isShut) {
    this.doors.children.forEach(({ children: [leaf, sill] }, n) => (sill.visible = !(leaf.visible = isShut(n))));
  }

  // Only what is on the storey under the cut is marked, and no label covers an earlier one.
  draw(storeys) {
    const { stage } = this;
    const floor = byId("cutting").checked ? (storeys.findLast((z) => isUnder(stage, z)) ?? -1e9) - OVER_HEAD : -1e9;
    for (const mark of [...this.places.children, ...this.doors.children]) {
      mark.visible = isUnder(stage, mark.middle.z) && mark.middle.z > floor;
    }
    const taken = [];
    for (const { middle, label, north } of this.places.children.filter((mark) => mark.visible)) {
      label.position.set(middle.x, stage.view === "top" ? north : middle.y, middle.z + OVER_HEAD); // clear of the people
      const [{ x, y }, [width]] = [stage.onScreen(label.position), label.userData.pixels];
      label.parent.visible = !taken.some((box) => Math.abs(box.x - x) < (box.width + width) / 2 && Math.abs(box.y - y) < 20);
      if (label.parent.visible) taken.push({ x, y, width });
    }
  }
}

// A list with its label, among the controls over the view. `options` are values and their texts.
function chooser(id, title, options, onchange) {
  const list = element("select", { id }, ...options.map(([value, text]) => element("option", { value }, text)));
  list.onchange = () => (list.blur(), onchange(list.value));
  const row = byId("choosers") ?? byId("controls").appendChild(element("div", { id: "choosers" }));
  row.append(element("label", {}, `${title} `, list));
  return list;
}

// It moves the cut, and follows it when something else does: call what it gives before each picture.
function storeyChooser(stage, storeys) {
  if (storeys.length < 2) return () => {};
  const options = storeys.map((z, n) => [n, `${n + 1}: z = ${(z + stage.origin[2]).toFixed(1)} m`]);
  const list = chooser("storey", "Storey", [["", "all"], ...options.reverse()], (n) => {
    byId("cutting").checked = n !== "";
    stage.cutAbove(storeys[n || 0]);
  });
  byId("cutting").checked = true;
  return () => (list.value = byId("cutting").checked ? Math.max(storeys.findLastIndex((z) => isUnder(stage, z)), 0) : "");
}
