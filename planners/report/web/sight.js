// What some eyes can see past the world and the movers: for each, the depth toward east, north, west
// and south, as a row of four tiles in one texture. Shadows are drawn the same way.

const MAX_EYES = 9; // the agent's, and those of the observers that are nearest to it
const TILE = 384; // pixels
const NEAREST = 0.05; // m
const FARTHEST = 220; // m, beyond any observer's range
const STEEPEST = 1.5; // the slope of a tile's upper edge; a steeper line is taken to meet what that does

const SIGHT_SHADER = `
  uniform highp sampler2D depths;
  uniform float rows;

  bool inSight(int row, vec3 line) {
    float side = mod(floor(atan(line.y, line.x) / PI_HALF + 0.5), 4.0);
    vec2 ahead = vec2(cos(side * PI_HALF), sin(side * PI_HALF));
    vec2 slopes = vec2(dot(line.xy, vec2(ahead.y, -ahead.x)), line.z) / max(dot(line.xy, ahead), 1e-4);
    vec2 limits = vec2(1.0, ${STEEPEST});
    vec2 at = clamp(slopes / limits, -0.999, 0.999);
    float depth = textureLod(depths, (vec2(side, row) + 0.5 + 0.5 * at) / vec2(4.0, rows), 0.0).r;
    float free = 1.0 / mix(1.0 / ${NEAREST}, 1.0 / ${FARTHEST}.0, depth);
    return length(line) < free * length(vec3(1.0, at * limits));
  }`;

class Sight {
  scene = new THREE.Scene();
  drawn = []; // for each row, where the eye and the solids then were

  constructor(solids, rows) {
    const material = new THREE.MeshBasicMaterial({ colorWrite: false, side: THREE.DoubleSide });
    this.solids = solids;
    this.scene.add(...solids.map((solid) => new THREE.Mesh(solid.geometry, material)));
    const [width, height] = [4 * TILE, rows * TILE];
    this.target = new THREE.WebGLRenderTarget(width, height, { depthTexture: new THREE.DepthTexture(width, height) });
    this.target.scissorTest = true;
    this.uniforms = { depths: { value: this.target.depthTexture }, rows: { value: rows } };
    this.camera = new THREE.PerspectiveCamera((360 / Math.PI) * Math.atan(STEEPEST), 1 / STEEPEST, NEAREST, FARTHEST);
    this.camera.up.set(0, 0, 1);
  }

  look(renderer, row, eye) {
    const { camera, target, scene } = this;
    const places = String([...eye, ...this.solids.flatMap((solid) => [...solid.position, solid.rotation.z])]);
    if (places === this.drawn[row]) return;
    this.drawn[row] = places;
    this.solids.forEach((solid, n) => {
      scene.children[n].position.copy(solid.position);
      scene.children[n].rotation.copy(solid.rotation);
    });
    camera.position.copy(eye);
    [[1, 0], [0, 1], [-1, 0], [0, -1]].forEach(([x, y], side) => {
      camera.lookAt(eye.x + x, eye.y + y, eye.z);
      target.scissor.copy(target.viewport.set(side * TILE, row * TILE, TILE, TILE));
      renderer.setRenderTarget(target);
      renderer.render(scene, camera);
    });
    renderer.setRenderTarget(null);
  }
}
