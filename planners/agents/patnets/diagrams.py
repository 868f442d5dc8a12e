"""A net's states and arcs as plain text values, which can be saved and drawn."""

from typing import NamedTuple

from planners.agents.patnets.arcs import END, Arc
from planners.agents.patnets.drawing import svg_of


class Diagram(NamedTuple):
    """The first of `states` is the start. An arc's target is one of them, or END."""

    name: str
    states: tuple[str, ...]
    arcs: tuple[Arc, ...]
    monitors: tuple[str, ...]

    def svg(self) -> str:
        """A drawing in the page's text colour, with each state a <g data-state="name">."""
        return svg_of(self.name, self.states, self.arcs, self.monitors)

    def dot(self) -> str:
        """The same in Graphviz's language."""
        nodes = {name: f"s{n}" for n, name in enumerate(self.states)} | {END: "end"}
        title = "\n".join([self.name, *(f"monitor: {label}" for label in self.monitors)])
        lines = [
            f"label={_quoted(title)}",
            "node [shape=box, style=rounded]",
            "start [shape=point]",
        ]
        lines += [f"{nodes[name]} [label={_quoted(name)}]" for name in self.states]
        if any(arc.target == END for arc in self.arcs):
            lines.append("end [shape=point, peripheries=2]")
        lines.append("start -> s0")
        lines += [f"{nodes[a]} -> {nodes[b]} [label={_quoted(text)}]" for a, b, text in self.arcs]
        return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _quoted(text: str) -> str:
    for plain, escaped in (("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n"), ("&", "&amp;")):
        text = text.replace(plain, escaped)
    return f'"{text}"'
