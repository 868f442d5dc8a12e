"""A path as the disk spells it. Windows and macOS let a file name another with any case, and an
accent may be one character or two."""

from pathlib import Path

from worlds.wording import folded


def as_on_disk(path: Path) -> Path:
    """`path` itself, unless it is missing and just one other differs only in those ways."""
    try:
        if path.exists() or path == path.parent:
            return path
        folder = as_on_disk(path.parent)
        names = [other.name for other in folder.iterdir()]
    except (OSError, ValueError, RecursionError):
        return path
    alike = [name for name in names if folded(name) == folded(path.name)]
    return folder / (alike[0] if len(alike) == 1 else path.name)


def near_miss(path: Path) -> str | None:
    """The name beside a missing file that may be meant, as task.toml.txt for task.toml."""
    try:
        names = sorted(other.name for other in path.parent.iterdir() if other.is_file())
    except OSError:
        return None
    wanted = f"{folded(path.name)}."
    return next((name for name in names if f"{folded(name)}.".startswith(wanted)), None)
