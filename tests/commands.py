"""Running the command in the test's own process, and reading what it wrote."""

import json

from planners.cli import main


def mannequin(*arguments):
    return main([str(argument) for argument in arguments])


def summary(folder):
    return json.loads((folder / "result.json").read_text())


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}
