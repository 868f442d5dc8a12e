// The tools: what a click or a drag in the 3D view does to the draft.

const CLICK = 4; // pixels that the pointer may move, and still click
const GENTLE = Math.cos((35 * Math.PI) / 180); // of a face's normal, for ground to stand on
const STEP = 0.25; // m that a dragged object rides up
const NEW_OBJECTS = { stairs: { stairs: 3, width: 1.2 }, box: { box: [0.8, 0.8, 1.0] } };

class Pointer {
  constructor(editor) {
    Object.assign(this, { editor, stage: editor.stage });
    for (const button of byId("tools").children) {
      button.onclick = () => this.take(button.value);
      button.disabled = editor.opened.terrain && button.value in NEW_OBJECTS;
    }
    // Caught on its way down, so that a drag of a thing does not turn the camera too.
    byId("view").addEventListener("pointerdown", (event) => this.down(event), true);
    this.stage.canvas.addEventListener("pointermove", (event) => this.move(event));
    this.stage.canvas.addEventListener("pointerup", (event) => this.up(event));
    this.stage.canvas.addEventListener("pointercancel", () => (this.pressed = null));
    this.take("move");
  }

  take(tool) {
    this.tool = tool;
    press(byId("tools"), tool);
    this.stage.canvas.style.cursor = tool === "move" ? "" : "crosshair";
  }

  down(event) {
    if (event.target !== this.stage.canvas || event.button) return;
    const drag = this.tool === "move" && (this.endDrag(event) ?? this.objectDrag(event));
    this.pressed = { x: event.clientX, y: event.clientY, drag };
    if (!drag) return;
    event.stopPropagation();
    this.stage.canvas.setPointerCapture(event.pointerId);
  }

  move(event) {
    const { pressed } = this;
    if (!pressed) return;
    const first = !pressed.moved;
    pressed.moved ||= Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) > CLICK;
    if (pressed.moved && pressed.drag) pressed.drag(event, first);
  }

  up(event) {
    const { pressed, editor, tool } = this;
    this.pressed = null;
    if (!pressed || pressed.moved) return;
    this.stage.describe(this.stage.hits(event)[0]);
    if (tool === "move") return pressed.drag || editor.select(null);
    const ground = this.groundAt(event);
    if (!ground) return editor.say("Click on the ground.", "bad");
    if (tool in NEW_OBJECTS) {
      editor.add({ ...structuredClone(NEW_OBJECTS[tool]), position: this.rounded(ground) });
      this.take("move");
    } else this.putEnd(tool, ground, true);
  }

  // The nearest face under the pointer that is level enough. Walls are clicked through.
  groundAt({ clientX, clientY }) {
    const hits = this.stage.hits({ clientX, clientY });
    return hits.find((hit) => this.editor.opened.terrain || Math.abs(hit.face.normal.z) > GENTLE)?.point;
  }

  rounded(point) {
    return this.stage.inWorld(point).map((value, axis) => +value.toFixed(axis < 2 ? 2 : 3));
  }

  putEnd(name, ground, undoable) {
    this.editor.pins[name]?.position.copy(ground);
    const position = this.rounded(ground).slice(0, this.editor.opened.terrain ? 2 : 3);
    this.editor.edit((draft) => {
      const { lat, lon, ...rest } = draft[name];
      draft[name] = { ...rest, position };
    }, undoable);
  }

  // A flag is held where it was taken, and its tip is what stands on the ground.
  endDrag(event) {
    for (const [name, flag] of Object.entries(this.editor.pins)) {
      const tip = this.stage.onScreen(flag.position);
      const [across, up] = [tip.x - event.clientX, tip.y - event.clientY];
      const [width, height] = flag.userData.pixels;
      if (Math.abs(across) > width / 2 || up < -CLICK * 2 || up > height) continue;
      return ({ clientX, clientY }, first) => {
        const ground = this.groundAt({ clientX: clientX + across, clientY: clientY + up });
        if (first) this.editor.remember();
        if (ground) this.putEnd(name, ground, false);
      };
    }
  }

  // The height of the scenery's top under a point, or up to a step above it.
  groundUnder(point) {
    const down = new THREE.Raycaster(point.clone().setZ(point.z + STEP), new THREE.Vector3(0, 0, -1));
    return down.intersectObject(this.editor.ground, false)[0]?.point.z;
  }

  // An object that stands on the scenery keeps to it, and one that hangs keeps its height.
  objectDrag(event) {
    const { editor, stage } = this;
    const hit = stage.hits(event).find((hit) => editor.solids.includes(hit.object) || Math.abs(hit.face.normal.z) > GENTLE);
    const index = editor.solids.indexOf(hit?.object);
    if (!editor.draft.object?.[index]) return null;
    editor.select(index);
    const grip = hit.object.position.clone().sub(hit.point);
    const level = new THREE.Plane(new THREE.Vector3(0, 0, 1), -hit.point.z);
    const resting = Math.abs(this.groundUnder(hit.object.position) - hit.object.position.z) < 0.002;
    return (moved, first) => {
      const at = stage.rayOf(moved).ray.intersectPlane(level, new THREE.Vector3())?.add(grip);
      if (first) editor.remember();
      if (!at) return;
      if (resting) at.z = this.groundUnder(at) ?? at.z;
      editor.solids[index].position.copy(at);
      stage.solidsChanged();
      editor.edit((draft) => (draft.object[index].position = this.rounded(at)), false);
    };
  }
}
