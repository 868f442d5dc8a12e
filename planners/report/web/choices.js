// One decision in the 3D view: the stress field, the candidate footsteps and the route.

const BARRED = 255; // the shade of what is closed or refused, as in decisions.py
const CHOICE_COLORS = { chosen: "#ff2d95", refused: "#b3261e", route: "#1f4fd8", closed: "#14171c" };
const SOLE = [[-0.1, -0.035], [0.07, -0.048], [0.13, 0], [0.07, 0.048], [-0.1, 0.035]]; // m
const CANDIDATE_SIZE = 0.3; // of a sole, since they lie close together

const shadeOf = (shade) => bytesAlong(RAMP, shade / (BARRED - 1));

// A decision's part of one of the columns that have `starts`.
function rowOf(columns, name, n, width = 1) {
  return columns[name].subarray(width * columns.starts[n], width * columns.starts[n + 1]);
}

function fieldPixels(shades) {
  const pixel = (shade) => (shade === BARRED ? [...bytesOf(CHOICE_COLORS.closed), 130] : [...shadeOf(shade), 140]);
  return Uint8Array.from([...shades].flatMap(pixel));
}

// Points of a foot's own frame, on the ground.
function atFoot([x, y, z, heading], points, size = 1) {
  const [cos, sin] = [size * Math.cos(heading), size * Math.sin(heading)];
  return points.flatMap(([ahead, left]) => [x + ahead * cos - left * sin, y + ahead * sin + left * cos, z]);
}

// The least stressful lie on top.
function candidatesOf(feet, shades, chosen) {
  const [vertices, faces, colors, crosses, edges] = [[], [], [], [], []];
  const rim = SOLE.flatMap((corner, k) => [SOLE.at(k - 1), corner]);
  shades.forEach((shade, n) => {
    const foot = feet.slice(4 * n, 4 * n + 4);
    if (shade === BARRED) return crosses.push(...atFoot(foot, [[-1, -1], [1, 1], [-1, 1], [1, -1]], 0.02));
    foot[2] += 0.01 * (1 - shade / BARRED);
    for (let k = 2; k < SOLE.length; k++) faces.push(...[0, k - 1, k].map((corner) => vertices.length / 3 + corner));
    vertices.push(...atFoot(foot, SOLE, CANDIDATE_SIZE));
    edges.push(...atFoot(foot, rim, CANDIDATE_SIZE));
    colors.push(...SOLE.flatMap(() => shadeOf(shade)));
  });
  const geometry = geometryOf({ vertices: Float32Array.from(vertices), faces: Uint32Array.from(faces), colors });
  const marks = new THREE.Group().add(
    new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ vertexColors: true })),
    segments(edges, CHOICE_COLORS.closed, 1, { transparent: true, opacity: 0.3 }),
    segments(crosses, CHOICE_COLORS.refused, 1.5),
  );
  if (chosen >= 0) marks.add(groundLines(atFoot(feet.subarray(4 * chosen), rim), CHOICE_COLORS.chosen, 3));
  return marks.translateZ(LIFT);
}

class Choices {
  constructor(stage, paint, decisions) {
    const { fields, feet, routes } = decisions;
    Object.assign(this, { paint, decisions });
    stage.layer("Stress field", fields.shades.length && new THREE.Group(), RAMP[2]);
    this.candidates = stage.layer("Candidate steps", feet.shades.length && new THREE.Group(), CHOICE_COLORS.chosen);
    this.route = stage.layer("Route", routes.values.length && new THREE.Group(), CHOICE_COLORS.route);
  }

  show(n) {
    const { places, fields, feet, routes, chosen } = this.decisions;
    const place = pointAt(places, n);
    const hold = (group, thing) => refill(group, thing).position.copy(place);
    const shades = rowOf(fields, "shades", n);
    const pixels = shades.length ? fieldPixels(shades) : new Uint8Array(4 * fields.side ** 2);
    this.paint.layField(pixels, fields.side, fields.spacing, place);
    if (this.candidates) hold(this.candidates, candidatesOf(rowOf(feet, "values", n, 4), rowOf(feet, "shades", n), chosen[n]));
    if (this.route) hold(this.route, polyline(rowOf(routes, "values", n, 3), CHOICE_COLORS.route, 3));
  }
}
