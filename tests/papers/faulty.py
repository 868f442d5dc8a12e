"""A paper whose items fail in each way, for a process of their own to import."""

import os

from experiments.papers.items import Claim, Finding, Paper, Table, item, solved
from planners import Route

HOSTILE = "<script>x</script> | =1"
WORDS = {"theirs": "Theirs.", "differs": "Differs."}


@item("Figure 1", "Unsolved", **WORDS)
def unsolved(effort):
    return solved(Route(None, "not_found", f"no way past {HOSTILE}"))


@item("Figure 2", "Crashing", **WORDS)
def crashing(effort):
    os._exit(3)


@item("Figure 3", "Silent", **WORDS)
def silent(effort):
    return Finding([])


@item("Table 1", "Sound", **WORDS)
def sound(effort):
    claims = [Claim("One.", True, HOSTILE), Claim("Two.", False, "So.")]
    return Finding(claims, table=Table(("Name", "Seeds"), [(HOSTILE, effort.seeds)]))


PAPER = Paper("faulty", "Nobody", "Faults", (unsolved, crashing, silent, sound))
