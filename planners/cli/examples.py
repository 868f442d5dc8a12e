"""The commands for a first run: the demo, copies of the examples, and compiling ahead."""

import os
import shlex
from pathlib import Path

from planners.cli.arguments import Started
from planners.cli.output import SUCCESS, complain, say, showing_progress
from planners.cli.planning import plan

EXAMPLES = Path(__file__).parents[1] / "examples"
DEMO = "piano.toml"

# What a group shows, the command that runs it, and its files.
GROUPS = (
    ("Carrying", "plan", "piano.toml lamp.toml monkey_bars.toml factory.toml balcony.toml"),
    ("Picking up and putting down", "plan", "jobs/*.toml"),
    ("Two carriers", "plan", "teams/*.toml"),
    ("Tasks that fail, and what would make them work", "explain", "failures/*.toml"),
    ("Routes of least energy (the hills need the extra `geo`)", "route", "steps.toml hills.toml"),
    ("An agent that senses its way", "simulate", "agents/*.toml"),
    ("Crowds", "simulate", "campus.toml crowds/*.toml"),
    ("Two layouts for one crowd", "compare", "layouts/*.toml"),
    ("A first task for a mesh", "init", "*.obj"),
)


def demo(*, out: Path = Path("out/demo"), started: Started) -> int:
    """Plan an example: a tray is carried past a piano.

    Parameters
    ----------
    out
        The folder for result.json, the motion and report.html.
    """
    status = plan(EXAMPLES / DEMO, out=out, started=started)
    say("next: `mannequin examples` copies the examples, and `mannequin init FILE` starts your own")
    return status


def examples(folder: Path = Path("examples"), /) -> int:
    """Copy the examples to a folder, and list the command that runs each.

    Parameters
    ----------
    folder
        Where they go. A file that is there already is never replaced.
    """
    from worlds.io.atomic import write_atomically

    shipped = {
        folder / path.relative_to(EXAMPLES): path.read_bytes()
        for path in sorted(EXAMPLES.rglob("*"))
        if path.is_file()
    }
    new = {path: content for path, content in shipped.items() if not os.path.lexists(path)}
    write_atomically(new)
    for title, command, patterns in GROUPS:
        if lines := _commands(folder, command, patterns):
            say("\n  ".join([f"{title}:", *lines]))
    for path, content in shipped.items():
        if path not in new and not _holds(path, content):
            complain(f"note: kept {path}, which differs; delete it to get the example back")
    say(f"wrote {len(new)} of {len(shipped)} files to {folder}")
    return SUCCESS


def compile_kernels() -> int:
    """Compile every kernel now, on several cores. Otherwise each is compiled when first needed."""
    complain("preparing the kernels; the first time, compiling them takes a few minutes")
    with showing_progress("starting the workers") as progress:
        from planners.precompile import fill_cache

        fill_cache(progress)
    say("the kernels are ready")
    return SUCCESS


def _commands(folder: Path, command: str, patterns: str) -> list[str]:
    found = [path for pattern in patterns.split() for path in sorted(EXAMPLES.glob(pattern))]
    copies = [folder / path.relative_to(EXAMPLES) for path in found]
    if command == "compare":
        runs = [(copies, f"out/{copies[0].parent.name}")]
    else:
        out = "{}.toml" if command == "init" else "out/{}"
        runs = [([copy], out.format(copy.stem)) for copy in copies]
    return [shlex.join(["mannequin", command, *map(str, files), "--out", to]) for files, to in runs]


def _holds(path: Path, content: bytes) -> bool:
    try:
        return path.is_file() and path.read_bytes() == content
    except OSError:
        return False
