"""One colour for each kind of way, on every map and chart."""

from planners.routes.routing import LEAST_ENERGY, QUICKEST, SHORTEST

_COLORS = {LEAST_ENERGY: "#d7191c", SHORTEST: "#1f4fd8", QUICKEST: "#9b1fb5"}
_OTHER = "#e08a00"


def color_of(name: str) -> str:
    return _COLORS.get(name, _OTHER)
