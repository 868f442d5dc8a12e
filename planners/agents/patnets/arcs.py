"""An arc of a net, as plain text."""

from typing import NamedTuple

END = "(end)"  # the target of an arc that ends its net


class Arc(NamedTuple):
    source: str
    target: str
    label: str
