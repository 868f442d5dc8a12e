"""The conditions of a scenario file's nets, such as "goal.distance < 2 and not seen"."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from planners.agents.patnets import PatNet
from planners.inputs.task_problems import choices
from worlds.errors import InputError

MAX_TOKENS = 200
ELAPSED = "elapsed"  # the one reading that is the net's own
COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_SIGN = re.compile(r"([<>=!]+|[&|]+|[()]|(?<![\w.-])(?i:and|or|not)(?![\w.-]))")
_NUMBER = re.compile(r"[-+]?(\d++\.?\d*+|\.\d+)(e[-+]?\d+)?|inf", re.IGNORECASE)
_TRUTHS = {"true": 1.0, "false": 0.0}


@dataclass(frozen=True)
class Comparison:
    """A chain, as a < b < c. A term is a number or a reading, and one alone is true unless 0."""

    terms: tuple[float | str, ...]
    signs: tuple[str, ...]

    def __call__(self, net: PatNet) -> bool:
        values = [_value(net, term) for term in self.terms]
        if not self.signs:
            return bool(values[0])
        return all(COMPARISONS[s](*values[n : n + 2]) for n, s in enumerate(self.signs))


@dataclass(frozen=True)
class Logic:
    word: str
    parts: tuple[Comparison | Logic, ...]

    def __call__(self, net: PatNet) -> bool:
        truths = (part(net) for part in self.parts)
        return any(truths) if self.word == "or" else all(truths) != (self.word == "not")


def _value(net: PatNet, term: float | str) -> float:
    if not isinstance(term, str):
        return term
    value = float(net.elapsed if term == ELAPSED else net.agent.reading(term))
    return math.degrees(value) if term.endswith(".angle") else value


def condition_of(text: str, readings: Sequence[str]) -> Comparison | Logic:
    """Conditions that differ only in their spacing are equal."""
    parser = _Parser(text, (*readings, ELAPSED))
    condition = parser.joined("or")
    if parser.tokens:
        raise parser.expected("a comparison (< <= > >= == !=), and, or")
    return condition


class _Parser:
    def __init__(self, text: str, readings: Sequence[str]) -> None:
        self.text, self.readings = text if len(text) <= 80 else f"{text[:80]}…", readings
        self.tokens = [token for part in _SIGN.split(text) if (token := part.strip())]
        if len(self.tokens) > MAX_TOKENS:
            raise InputError(f"{self.text!r} has over {MAX_TOKENS} words and signs; shorten it")

    def expected(self, what: str) -> InputError:
        found = f"has {self.tokens[0][:40]!r}" if self.tokens else "ends"
        return InputError(
            f'{self.text!r} {found} where it needs {what}; write it as "time > 5 and not seen"'
        )

    def joined(self, word: str) -> Comparison | Logic:
        parts: list[Comparison | Logic] = []
        while not parts or self._took(word):
            parts.append(self.joined("and") if word == "or" else self._single())
        return parts[0] if len(parts) == 1 else Logic(word, tuple(parts))

    def _took(self, token: str) -> bool:
        if self.tokens and self.tokens[0].lower() == token:
            del self.tokens[0]
            return True
        return False

    def _single(self) -> Comparison | Logic:
        if self._took("not"):
            return Logic("not", (self._single(),))
        if self._took("("):
            inner = self.joined("or")
            if not self._took(")"):
                raise self.expected("a closing bracket")
            return inner
        terms, signs = [self._term()], []
        while self.tokens and self.tokens[0] in COMPARISONS:
            signs.append(self.tokens.pop(0))
            terms.append(self._term())
        if not signs and str(terms[0]).endswith((".distance", ".angle")):
            raise self.expected(f"a comparison (< <= > >= == !=) for {terms[0]}")
        return Comparison(tuple(terms), tuple(signs))

    def _term(self) -> float | str:
        if not self.tokens or _SIGN.fullmatch(self.tokens[0]):
            raise self.expected("a reading or a number")
        token = self.tokens[0]
        if token in self.readings:
            return self.tokens.pop(0)
        if _NUMBER.fullmatch(token):
            return float(self.tokens.pop(0))
        if token.lower() in _TRUTHS:
            return _TRUTHS[self.tokens.pop(0).lower()]
        if _NUMBER.match(token) and not token[0].isalpha():
            raise self.expected("a plain number, of metres, degrees or seconds")
        raise InputError(f"{self.text!r} has {self._unknown(token[:80])}")

    def _unknown(self, token: str) -> str:
        sensors = dict.fromkeys(name.rpartition(".")[0] for name in self.readings if "." in name)
        sensor = token.rpartition(".")[0] or token
        if sensor in sensors:
            own = (name for name in self.readings if name.startswith(f"{sensor}."))
            return f"the unknown reading {token!r}; use {', '.join(own)}"
        if sensor != token:
            return f"the unknown sensor {sensor!r}; {choices(sensor, sensors)}"
        plain = [name for name in self.readings if "." not in name]
        return f"the unknown reading {token!r}; {choices(token, [*plain, 'SENSOR.distance'])}"
