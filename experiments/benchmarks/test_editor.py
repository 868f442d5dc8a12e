"""A warm replan in the editor, over HTTP, against running `mannequin route` on the same task."""

import itertools
import json
import subprocess
import sys
import threading
import zlib
from http.client import HTTPConnection

import pytest

from experiments.examples import EXAMPLES
from planners.editor.desk import Desk
from planners.editor.server import Server
from planners.precompile import compile_all

TASK = EXAMPLES / "piano.toml"
ROUNDS = 40
EDITS = {
    "moving the goal": lambda n: {"goal": {"position": [6.7 - 0.01 * n, 3.7]}},
    "changing the load": lambda n: {"load": {"box": [0.3, 0.5, 0.3], "mass": 1 + 0.5 * n}},
    "moving stairs": lambda n: {"object": [{"stairs": 3, "position": [6, 4.2 + 0.01 * n, 0]}]},
    "changing the person": lambda n: {"mannequin": {"stature": 1.6 + 0.002 * n, "mass": 60}},
}


@pytest.fixture(scope="module")
def medians(report):
    found = {}
    yield found
    if command := found.pop("the command", None):
        report(f"`mannequin route` in the living room: {command:.2f} s")
        for name, own in found.items():
            report(f"Editor, {name}: {1000 * own:.0f} ms, {command / own:.0f} times as fast")


def test_the_command(benchmark, medians, tmp_path):
    benchmark.group = "a replan in the living room"
    command = [sys.executable, "-m", "planners", "route", TASK, "--out", tmp_path]
    benchmark.pedantic(subprocess.check_output, (command,), rounds=3, warmup_rounds=1)
    medians["the command"] = benchmark.stats.stats.median


@pytest.mark.parametrize("edit", EDITS)
def test_warm_replan(benchmark, medians, edit):
    """Every round is a draft that the server has not seen."""
    compile_all()
    with Server(Desk(TASK)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        draft, rounds = server.desk.opened()["draft"], itertools.count()
        have = list(server.desk.routed({"draft": draft}, lambda _: None)["shapes"])
        connection = HTTPConnection("127.0.0.1", server.port)
        headers = {"Origin": server.url[:-1], "Content-Type": "application/json"}

        def replan():
            request = {"draft": draft | EDITS[edit](next(rounds)), "have": have}
            connection.request("POST", "/routes", json.dumps(request), headers)
            assert b'"status": "solved"' in zlib.decompress(connection.getresponse().read())

        benchmark.group = "a replan in the living room"
        benchmark.pedantic(replan, rounds=ROUNDS, warmup_rounds=1)
        connection.close()
        server.shutdown()
    medians[edit] = benchmark.stats.stats.median
