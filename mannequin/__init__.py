"""The body: skeleton, load, gait and motion. Knows nothing of searching."""

from typing import TYPE_CHECKING

from worlds.exports import lazy_exports

if TYPE_CHECKING:
    from mannequin.body import Mannequin
    from mannequin.load import Load
    from mannequin.motion import Motion

__all__ = ["Load", "Mannequin", "Motion"]
__getattr__ = lazy_exports(__name__, body="Mannequin", load="Load", motion="Motion")
