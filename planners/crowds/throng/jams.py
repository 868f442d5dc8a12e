"""Replanning round jams, for those who fall behind (Wood, Hoffman and Wazny, 1.2.2)."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from planners.crowds._kernels.floors import NOWHERE
from planners.crowds._kernels.folk import FLOW, FLOWING, KEEPING, LAG, LEADER, MODE, NODE, Folk
from planners.crowds._kernels.jamming import head_of_jam, nearest_pass, spread
from planners.crowds.throng.ways import Kind, Ways
from planners.crowds.venues import Venue
from planners.routes.tariffs import level_price
from worlds.arrays import Ints

BEHIND = 8.0  # s lost since a way was chosen, from which someone thinks again
INFLUENCE = 0.6  # m round a slow walker, where the ground is dearer
SLOW, SLOWEST = 0.4, 0.05  # shares of one's own speed: to have influence, and the least counted
WORTH = 10.0  # the least saving, in metres of level road
APART = 2.5  # m from the head of a jam: a way that comes nearer only enters it from another side
OUTSET, ONWARD = 1.5, 12.0  # m along a new way: its first direction, and its general one
INTERVAL = (4.0, 30.0)  # s between two maps
NODES_A_STEP = 0.3  # so many are flooded for each step of a person, within those intervals


class Jams:
    """The influence map makes each metre near a slow walker as much dearer as it takes them longer.
    Those who are behind and have one goal share one search under it."""

    def __init__(self, ways: Ways, folk: Folk, step: float) -> None:
        self._ways, self._folk, self._step, self._next = ways, folk, step, 0.0
        self.replans: Ints = np.zeros(len(folk.state), np.int64)

    def reconsider(self, time: float, people: Ints, goals: Mapping[int, Venue]) -> None:
        if time < self._next:
            return
        state, orders, ways = self._folk.state, self._folk.orders, self._ways
        self._next = time + INTERVAL[0]
        going = people[orders[people, MODE] == FLOWING]
        late = going[(state[going, LAG] > BEHIND) & (orders[going, LEADER] < 0)]
        slow = late[state[late, KEEPING] < SLOW]
        if not len(slow):
            return
        groups: dict[tuple[Venue, Kind], list[int]] = defaultdict(list)
        for person in slow.tolist():
            groups[goals[person], ways.kinds[person]].append(person)
        influence = self._influence(going)
        searches = sum(self._reroute(*key, group, influence) for key, group in groups.items())
        work = searches * len(influence) / (NODES_A_STEP * len(people)) * self._step
        self._next = time + float(np.clip(work, *INTERVAL))

    def _influence(self, going: Ints) -> np.ndarray:
        (state, orders), floor = self._folk[:2], self._ways.ground.floor
        share = np.maximum(state[going, KEEPING], SLOWEST)
        slow, tolls = share < SLOW, np.zeros_like(self._ways.free)
        reach = max(round(INFLUENCE / floor.cell), 1)
        spread(floor, orders[going[slow], NODE], 1.0 / share[slow] - 1.0, reach, tolls)
        return tolls

    def _reroute(self, venue: Venue, kind: Kind, group: list[int], influence: np.ndarray) -> bool:
        """Whether it took a search."""
        ways, orders, floor = self._ways, self._folk.orders, self._ways.ground.floor
        tariff, tolls, row = ways.tariff(kind.burden), influence + ways.tolls(kind), None
        worth = WORTH * level_price(tariff)
        for person in group:
            node = orders[person, NODE]
            price, toll, path = ways.way(orders[person, FLOW], node, tariff, tolls)
            head = head_of_jam(floor, influence, path)
            if toll < worth or head == NOWHERE:
                continue
            if row is None and ways.is_half_full:
                break
            if row is None:
                row = ways.detour(venue, kind, tolls)
            other, its_toll, path = ways.way(row, node, tariff, tolls)
            if other + its_toll >= price + toll - worth or self._doubles_back(node, path):
                continue
            if nearest_pass(floor, path, head) > APART:
                orders[person, FLOW], self._folk.state[person, LAG] = row, 0.0
                self.replans[person] += 1
        return row is not None

    def _doubles_back(self, node: int, path: Ints) -> bool:
        """Whether a way sets out against its general direction, to loop round the jam."""
        ground = self._ways.ground
        at = [min(round(metres / ground.floor.cell), len(path) - 1) for metres in (OUTSET, ONWARD)]
        here, first, later = ground.chart.points(np.append(node, path[at]))[:, :2]
        return bool((first - here) @ (later - first) < 0.0)
