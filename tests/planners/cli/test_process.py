"""How the command's own process ends."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

COMMAND = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
from planners.cli import main
{}
sys.exit(main())
"""
IN_PLACE_OF_A_COMMAND = "from planners.cli import commands\ndef run(*_):\n{}\ncommands.run = run"
INSIDE_LLVM = """
from numba.core.codegen import CPUCodeLibrary as Library
hook, calls = Library._object_getbuffer_hook, []
def interrupted(_, module):
    calls.append(None)
    if len(calls) == 12:  # past numba's own start
        signal.raise_signal(signal.SIGINT)
    return hook(module)
Library._object_getbuffer_hook = classmethod(interrupted)
"""
INSIDE_A_DESTRUCTOR = """
    class Dropped:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)
    Dropped()
    __import__("time").sleep(60)
"""
DISGUISED = """
    with __import__("contextlib").suppress(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)
    raise ValueError("as pydantic does while it builds a schema")
"""


def ending(preparation="", arguments="plugins", redirection=""):
    shell = f'"$0" -c "$1" {arguments} {redirection}'
    command = ["sh", "-c", shell, sys.executable, COMMAND.format(preparation)]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "Traceback" not in run.stderr
    return run.returncode, run.stderr.splitlines()


def test_ctrl_c_inside_llvm_is_no_crash(tmp_path):
    status, said = ending(INSIDE_LLVM, f"demo --out '{tmp_path}'")
    assert (status, said[-1]) == (128 + signal.SIGINT, "interrupted")


@pytest.mark.parametrize("body", [INSIDE_A_DESTRUCTOR, DISGUISED], ids=["dropped", "disguised"])
def test_ctrl_c_is_not_lost(body):
    assert ending(IN_PLACE_OF_A_COMMAND.format(body)) == (130, ["interrupted"])


def test_a_fault_of_ours_is_not_taken_for_no_plan_and_its_traceback_is_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    status, said = ending(IN_PLACE_OF_A_COMMAND.format("    {}['key']"))
    [kept] = tmp_path.iterdir()
    assert (status, said[0]) == (3, "internal error: KeyError: 'key'")
    assert str(kept) in said[1] and "in run" in kept.read_text()


def test_too_little_memory_is_said_in_a_line():
    status, [said] = ending(IN_PLACE_OF_A_COMMAND.format("    bytes(2**62)"))
    assert status == 2 and "out of memory" in said


def test_closed_streams_do_not_change_the_status():
    assert ending(arguments="verify absent", redirection=">&- 2>&-") == (2, [])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no /dev/full")
def test_results_that_cannot_be_printed_are_an_error(tmp_path):
    status, [said] = ending(arguments=f"examples '{tmp_path}'", redirection=">/dev/full")
    assert status == 2 and "cannot write the standard output: No space left" in said
