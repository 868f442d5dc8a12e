// The report's page: everything comes from the data inside the file.

// Of the directions from which to follow a walk, the one in which the scenery hides it least.
function clearestOffset(stage, { ground }) {
  const count = ground.length / 3;
  const places = [0.02, 0.25, 0.5, 0.75, 0.98].map((share) => pointAt(ground, Math.floor(share * count)));
  const travel = pointAt(ground, Math.min(count - 1, Math.ceil(count / 3))).sub(places[0]);
  const offsets = [60, -60, 110, -110, 20, 155].map((bearing) => {
    const azimuth = Math.atan2(travel.y, travel.x) + (bearing * Math.PI) / 180;
    return new THREE.Vector3(Math.cos(azimuth), Math.sin(azimuth), 0.65).setLength(FOLLOW_DISTANCE);
  });
  const hiding = offsets.map((offset) => {
    const rays = places.map((at) => new THREE.Raycaster(at.clone().setZ(at.z + 0.6), offset.clone().normalize(), 0, FOLLOW_DISTANCE));
    const top = (ray) => ray.ray.origin.z + stage.cutHeight - stage.ground.z - 0.6;
    return rays.filter((ray) => ray.intersectObjects(stage.solids.children, false).some((hit) => hit.point.z < top(ray))).length;
  });
  return offsets[hiding.indexOf(Math.min(...hiding))];
}

function showReport({ origin, scenery, body, ends, search, walk, ways = [], level, agent }) {
  const stage = Object.assign(new Stage(), { origin });
  const player = new Player(stage);
  stage.addSolid(scenery);
  byId("cutting").checked = scenery.indoors;
  stage.layer("start", pin("start", COLORS.start, pointAt(ends, 0)));
  stage.layer("goal", pin("goal", COLORS.goal, pointAt(ends, 1)));
  player.load(body, walk);
  if (level !== undefined) stage.cutAbove(level);
  showSearch(stage, search, !walk.footprints);
  showWays(stage, ways);
  for (const points of [ends, walk.ground, search.reached, ...ways.map((way) => way.points)]) {
    stage.focus.union(new THREE.Box3().setFromArray(points));
  }
  stage.followFrom = clearestOffset(stage, walk);
  if (agent) showSimulation(stage, player, agent);
  stage.look(walk.footprints ? "follow" : "whole");
  stage.canvas.onclick = (event) => stage.describe(stage.hits(event)[0]);
  stage.draw();
  Object.assign(window, { stage, player });
  document.body.dataset.ready = "";
}

unpack(bytesIn(byId("data"))).then(showReport);
