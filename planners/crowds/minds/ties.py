"""Who likes and dislikes whom, and who notices whom (Mukai, section 2)."""

import numpy as np

from planners.crowds.throng import Throng
from worlds.arrays import Bools, Ints

ALIKE = 0.05  # the most by which the characters of friends differ
SIGHT = 15.0  # m, within which a face is known; assumed
BESIDE = 2.0  # m, within which someone is noticed even from behind
NEAREST = 4  # of those alike, who are looked at; and of those disliked, who are kept away from


class Ties:
    """Friendship is mutual, and dislike need not be, but it ends a friendship. A character of 0 is
    none in particular, and like no other."""

    def __init__(self, throng: Throng) -> None:
        self._throng = throng
        people, numbers = throng.crowd.people, throng.crowd.numbers
        self._character = np.array([person.character for person in people])
        self._dislikes = {(n, numbers[x]) for n, p in enumerate(people) for x in p.dislikes}
        named = {(n, numbers[x]) for n, p in enumerate(people) for x in p.friends}
        self._friends = {
            pair for a, b in named if not self.at_odds(a, b) for pair in ((a, b), (b, a))
        }
        self._friend_pairs, self._dislike_pairs = _rows(self._friends), _rows(self._dislikes)
        self._characters = np.flatnonzero(self._character)
        self.sociable = self._character != 0
        self.sociable[self._friend_pairs[:, 0]] = True

    @property
    def any_dislike(self) -> bool:
        return bool(self._dislikes)

    def at_odds(self, one: int, other: int) -> bool:
        return (one, other) in self._dislikes or (other, one) in self._dislikes

    def friends(self, one: int, other: int) -> bool:
        if (one, other) in self._friends:
            return True
        a, b = self._character[one], self._character[other]
        return bool(a and b and abs(a - b) <= ALIKE + 1e-9) and not self.at_odds(one, other)

    def friends_noticed(self, looking: Bools, about: Bools) -> Ints:
        """K×2: one who is `looking`, and a friend in view who is `about`. The nearest are first."""
        pairs = np.concatenate([self._friend_pairs, self._alike(looking, about)])
        pairs = self._in_view(pairs[looking[pairs[:, 0]] & about[pairs[:, 1]]], ahead=True)
        return pairs[np.array([self.friends(*pair) for pair in pairs.tolist()], bool)]

    def disliked_noticed(self) -> Ints:
        """K×2 likewise. An eye is kept on them whichever way one faces."""
        pairs = self._dislike_pairs
        return self._in_view(pairs[self._throng.present[pairs].all(axis=1)], ahead=False)

    def _alike(self, looking: Bools, about: Bools) -> Ints:
        seekers, others = (self._characters[mask[self._characters]] for mask in (looking, about))
        if not len(seekers) or len(others) < 2:
            return _rows(set())
        from scipy.spatial import cKDTree

        # With the character as a fourth axis, a cube holds those who are both near and alike.
        points = np.column_stack([self._throng.position, self._character * (SIGHT / ALIKE)])
        _, found = cKDTree(points[others]).query(
            points[seekers], NEAREST + 1, p=np.inf, distance_upper_bound=SIGHT + 1e-6
        )
        rows, columns = np.nonzero(found < len(others))
        pairs = np.column_stack([seekers[rows], others[found[rows, columns]]])
        return pairs[pairs[:, 0] != pairs[:, 1]]

    def _in_view(self, pairs: Ints, ahead: bool) -> Ints:
        throng = self._throng
        offset = throng.position[pairs[:, 1]] - throng.position[pairs[:, 0]]
        distance = np.linalg.norm(offset, axis=1)
        seen = distance <= SIGHT
        if ahead:
            heading = throng.heading[pairs[:, 0]]
            forward = offset[:, 0] * np.cos(heading) + offset[:, 1] * np.sin(heading)
            seen &= (forward >= 0) | (distance <= BESIDE)
        pairs = pairs[seen][np.argsort(distance[seen], kind="stable")]
        if not len(pairs):
            return pairs
        return pairs[throng.in_sight(pairs[:, 0].copy(), pairs[:, 1].copy())]


def _rows(pairs: set[tuple[int, int]]) -> Ints:
    return np.array(sorted(pairs), np.int64).reshape(-1, 2)
