"""A place for a test's batch, with a diary of the calls that its workers really made."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from planners.batches import Run, read_batch, run_batch

ROOT = Path(__file__).parents[3]
PATIENCE = 60  # s; only a failing test waits so long

# No guard on __main__: workers must not run the caller's script again.
SCRIPT = """
import json, signal, sys
from planners.batches import Run, run_batch
signal.signal(signal.SIGINT, signal.default_int_handler)
runs, folder, options = json.loads(sys.argv[1])
try:
    run_batch([Run(**run) for run in runs], folder, prepare=None, **options)
except KeyboardInterrupt:
    sys.exit(130)
except ValueError as error:
    sys.exit(str(error))
"""


@dataclass
class Stage:
    home: Path
    modules: Path

    @property
    def folder(self):
        return self.home / "batch"

    @property
    def journal(self):
        return self.folder / "records.jsonl"

    def run(self, name, do="draw", held=False, **fields):
        arguments = {"name": name, "do": do, "diary": str(self.home / "diary")}
        if held:
            arguments["held"] = str(self.home / "held")
            (self.home / "held").touch()
        return Run(name, "doings:act", arguments, **{"seed": ord(name[0])} | fields)

    def release(self):
        (self.home / "held").unlink()

    def batch(self, runs, folder=None, **options):
        return run_batch(runs, folder or self.folder, **{"workers": 1, "prepare": None} | options)

    @contextmanager
    def command(self, runs, **options):
        """The batch in a process group of its own, as a shell would start it."""
        order = json.dumps([[vars(run) for run in runs], str(self.folder), options])
        with subprocess.Popen(
            [sys.executable, "-c", SCRIPT, order],
            env=os.environ | {"PYTHONPATH": f"{ROOT}{os.pathsep}{self.modules}"},
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    def diary(self):
        """Rows of a run's name, its worker's pid and its keeper's."""
        path = self.home / "diary"
        rows = map(str.split, path.read_text().splitlines() if path.exists() else ())
        return [(name, int(pid), int(keeper)) for name, pid, keeper in rows]

    def calls(self):
        return sorted(row[0] for row in self.diary())

    def recorded(self):
        return [record.id for record in read_batch(self.folder)] if self.journal.exists() else []

    def lines(self):
        """The id on each line of the journal, so that one that is there twice shows."""
        return sorted(json.loads(line)["id"] for line in self.journal.read_text().splitlines()[1:])

    def survivors(self):
        return [pid for row in self.diary() for pid in row[1:] if is_alive(pid)]


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition):
    end = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.03)
