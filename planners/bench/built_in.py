"""The built-in suites, as plain names and numbers, which `mannequin --help` can afford to load."""

from collections.abc import Mapping
from typing import NamedTuple

from planners.bench.contenders import ABLATIONS, PEERS

OURS = PEERS[:1]  # the planner as it comes
GROUPS = {"peers": PEERS, "ablations": ABLATIONS}


class BuiltIn(NamedTuple):
    about: str
    cases: str  # a list of the benchmark
    planners: tuple[str, ...]
    seeds: int
    timeout: float  # s
    solvable_only: bool = False


_FEW = (*OURS, "prm", "ompl:RRTConnect")
SUITES: Mapping[str, BuiltIn] = {
    "smoke": BuiltIn("a first look: three planners on a few quick tasks", "smoke", _FEW, 3, 3),
    "carrying": BuiltIn("our planner on the whole carrying benchmark", "carrying", OURS, 3, 60),
    "carrying-v1": BuiltIn("the same, at a version that never changes", "carrying-v1", OURS, 3, 60),
    "buildings": BuiltIn("its real buildings alone, given their data", "buildings", OURS, 3, 60),
    "peers": BuiltIn("ours and OMPL's, on our kernels and on FCL", "carrying", PEERS, 3, 10, True),
    "ablations": BuiltIn("ours with each part taken away", "carrying", ABLATIONS, 3, 10, True),
}
