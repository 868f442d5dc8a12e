// What is drawn over a world: lines, dots, pins and footprints. Most keep their size on the screen.

const LIFT = 0.015; // m above the ground
const LONGEST_NAME = 28; // letters on a pin

function segments(ends, color, width, more = {}) {
  if (!ends.length) return new THREE.Group();
  const geometry = new THREE.LineSegmentsGeometry().setPositions(ends);
  return new THREE.LineSegments2(geometry, new THREE.LineMaterial({ color, linewidth: width, ...more }));
}

// Solid where it is in sight, and faint where it is hidden or above the cut.
function groundLines(ends, color, width) {
  const faint = { depthTest: false, depthWrite: false, transparent: true, opacity: 0.3 };
  const besidePeople = { stencilWrite: true, stencilFunc: THREE.EqualStencilFunc, stencilRef: 0 };
  const group = new THREE.Group().add(
    segments(ends, color, width, { clippingPlanes: CUT }),
    segments(ends, color, width, { ...faint, ...besidePeople }),
  );
  group.position.z = LIFT;
  return group;
}

function polyline(points, color, width) {
  const ends = [];
  for (let n = 0; n + 3 < points.length; n += 3) ends.push(...points.subarray(n, n + 6));
  return groundLines(ends, color, width);
}

function dots(points, color, size) {
  const geometry = new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(points, 3));
  const material = new THREE.PointsMaterial({ color, size, sizeAttenuation: false, clippingPlanes: CUT });
  const cloud = new THREE.Points(geometry, material);
  cloud.position.z = 4 * LIFT;
  return cloud;
}

// A flag that points at a place. The stage scales it to `pixels` in every picture, and shows it
// only where a pixel spans `beyond` metres.
function pin(text, color, at, beyond = 0) {
  const canvas = element("canvas");
  const pen = canvas.getContext("2d");
  const font = "600 26px system-ui, sans-serif";
  pen.font = font;
  const width = Math.ceil(pen.measureText(text).width) + 24;
  Object.assign(canvas, { width, height: 64 });
  Object.assign(pen, { font, fillStyle: color, textAlign: "center" });
  pen.roundRect(0, 0, width, 40, 8);
  pen.moveTo(width / 2 - 8, 39);
  pen.lineTo(width / 2 + 8, 39);
  pen.lineTo(width / 2, 64);
  pen.fill();
  pen.fillStyle = "white";
  pen.fillText(text, width / 2, 29);
  const map = Object.assign(new THREE.CanvasTexture(canvas), { colorSpace: THREE.SRGBColorSpace });
  const sprite = new THREE.Sprite(new THREE.SpriteMaterial({ map, depthTest: false }));
  sprite.center.set(0.5, 0);
  sprite.position.copy(at);
  sprite.renderOrder = 9;
  sprite.userData = { pixels: [width / 2, 32], beyond };
  return sprite;
}

function namePin(name, color, at) {
  const letters = [...name];
  return pin(letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME).join("")}…` : name, color, at);
}

function pins(text, color, points) {
  const group = new THREE.Group();
  for (let n = 0; 3 * n < points.length; n++) group.add(pin(text, color, pointAt(points, n)));
  return group;
}

function footprintsOf({ outlines, sides }) {
  const corners = outlines.length / 3 / sides.length;
  const [faces, colors] = [[], []];
  sides.forEach((side, n) => {
    for (let k = 2; k < corners; k++) faces.push(n * corners, n * corners + k - 1, n * corners + k);
    for (let k = 0; k < corners; k++) colors.push(...(side ? [224, 138, 0] : [31, 119, 180]));
  });
  const geometry = geometryOf({ vertices: outlines, faces: Uint32Array.from(faces), colors });
  const prints = new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ vertexColors: true, clippingPlanes: CUT }));
  prints.position.z = 0.002;
  return prints;
}

// Of radius and height 1, standing on its origin.
function unitCylinder(color) {
  const geometry = new THREE.CylinderGeometry(1, 1, 1, 40).rotateX(Math.PI / 2).translate(0, 0, 0.5);
  const material = new THREE.MeshBasicMaterial({ color, opacity: 0.25, transparent: true, depthWrite: false });
  return new THREE.Mesh(geometry, material).add(creasesOf(geometry, null));
}

// Put a thing in place of a group's last. That is freed after the next picture, since freeing the only
// user of a shader would have it compiled again.
function refill(group, thing) {
  const [last] = group.children;
  group.clear().add(thing);
  if (last) requestAnimationFrame(() => setTimeout(() => discard(last)));
  return group;
}
