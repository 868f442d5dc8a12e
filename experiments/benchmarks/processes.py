"""The command in a process of its own: its peak of memory, and a long task to give it."""

import json

from experiments.benchmarks.reference import data_folder, queries

# Linux keeps the peak in kB. getrusage would also count the parent's, which a fork inherits.
PEAK = "open('/proc/self/status').read().split('VmHWM:')[1].split()[0]"
MEASURED = f"import sys; from planners.cli import main; main(sys.argv[1:]); print({PEAK})"


def write_hospital_task(folder, load, mesh=None):
    """The name and the file of the hospital's longest task, with a load given in TOML. `mesh` is
    another file of the hospital."""
    query = max((q for q in queries() if "hospital" in q.scene), key=lambda q: q.reference_length)
    task = folder / "task.toml"
    task.write_text(
        f"world.file = {json.dumps(str(mesh or data_folder() / 'scenes' / query.scene))}\n"
        'world.up = "z"\n'
        f"load = {load}\n"
        f"start.position = {list(query.start.position)}\n"
        f"goal.position = {list(query.goal.position)}\n"
    )
    return query.name, task
