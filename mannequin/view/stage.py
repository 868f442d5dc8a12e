"""A show set up in a pybullet client, ready to be posed frame by frame."""

from collections.abc import Collection
from dataclasses import dataclass

from mannequin.view.bullet import Client, Patch, add_scenery, add_surface
from mannequin.view.props import ABSENT
from mannequin.view.show import Show

SKY = (0.86, 0.91, 0.96)
# Where a prop waits while it is not shown. Moving a body is quick, and recolouring it is not.
WINGS = (0.0, 0.0, -1e5, 0.0, 0.0, 0.0, 1.0)


@dataclass(frozen=True, eq=False)
class Stage:
    """A client that holds a show. Each prop has its patches, and the pose that they are in."""

    client: Client
    show: Show
    scenery: list[Patch]
    patches: list[list[Patch]]
    placed: list[int | None]


def set_up(client: Client, show: Show, tile: float) -> Stage:
    """Load the world, in patches `tile` metres across, and then the props."""
    scenery = add_scenery(client, show.world, tile)
    patches = [add_surface(client, p.triangles, p.normals, p.color) for p in show.props]
    return Stage(client, show, scenery, patches, [None] * len(patches))


def pose(stage: Stage, frame: int, shown: Collection[str]) -> None:
    """Move the props to a frame, with these overlays."""
    for k, prop in enumerate(stage.show.props):
        index = prop.pose_of_frame[frame] if not prop.overlay or prop.overlay in shown else ABSENT
        if index != stage.placed[k]:
            stage.placed[k] = index
            place = WINGS if index == ABSENT else prop.poses[index]
            for patch in stage.patches[k]:
                stage.client.resetBasePositionAndOrientation(patch.body, place[:3], place[3:])
