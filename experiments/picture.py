"""The picture at the top of the README: an example's report, as Chromium shows it."""

import sys
import tempfile
from pathlib import Path

from experiments.browser import find_chromium, running
from experiments.examples import EXAMPLES
from planners import plan, read_task, save_result

TASK = EXAMPLES / "balcony.toml"
MOMENT = 0.42  # of the walk
CAMERA = (4.4, -1.0, 1.6)  # m from the person
SIZE = {"width": 1280, "height": 640}
POSE = """([moment, camera]) => {
  player.scrub(moment * player.duration);
  stage.followFrom = new THREE.Vector3(...camera);
  stage.look("follow");
}"""


def main(picture: Path) -> None:
    if (program := find_chromium()) is None:
        sys.exit("the picture needs Chromium or Chrome on the PATH")
    result = plan(read_task(TASK))
    if not result.solved:
        sys.exit(f"{TASK.name} was not solved: {result.reason}")
    with tempfile.TemporaryDirectory() as folder, running(program) as browser:
        save_result(result, folder)
        page = browser.new_page(viewport=SIZE)
        page.goto((Path(folder) / "report.html").as_uri())
        page.wait_for_selector("body[data-ready]")
        page.uncheck("#cutting")
        page.evaluate(POSE, [MOMENT, CAMERA])
        page.screenshot(path=picture)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
