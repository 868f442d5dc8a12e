"""Batches on a real dask cluster, on the loopback interface."""

import os
import signal
import socket
import sys
from pathlib import Path

import psutil
import pytest

from planners.batches import read_batch
from tests.planners.batches.stage import PATIENCE, ROOT, wait_until
from worlds import InputError

distributed = pytest.importorskip("distributed", reason="the extra `cluster` is not installed")
dask = pytest.importorskip("dask")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, modules):
    """Two workers, each a process with a folder of its own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(modules)
        patch.chdir(tmp_path_factory.mktemp("elsewhere"))
        patch.syspath_prepend(ROOT)
        running = distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=str(Path.cwd()),
            silence_logs=50,
        )
        with running:
            yield running
            # Closing would look for half a minute for the scheduler that the last test stops.
            patch.setitem(dask.config.get("distributed.comm.timeouts"), "connect", "0.5s")


def copies(cluster):
    return list(Path(cluster.new_spec["options"]["local_directory"]).rglob("batch-*"))


@pytest.mark.filterwarnings("error::UserWarning")  # Dask has one for a large task.
def test_a_cluster_gives_what_local_processes_give_and_shares_no_folder(stage, cluster):
    part = stage.home / "part"
    part.write_text("a bolt" * 2_000_000)
    runs = [stage.run(name) for name in "abcd"]
    runs += [stage.run("segfault", "segfault"), stage.run("hang", "hang", limit=1)]
    here = stage.batch(runs[:4], stage.home / "here")
    reading = stage.run("read", "read", inputs={"part": part})
    *there, read = stage.batch([*runs, reading], workers=None, scheduler=cluster.scheduler_address)
    assert [record.status for record in there] == ["done"] * 4 + ["crashed", "overran"]
    for local, remote in zip(here, there, strict=False):
        assert (remote.value, remote.versions) == (local.value, local.versions)
        assert remote.files["seed.txt"].read_text() == str(remote.seed)
    assert stage.calls().count("segfault") == stage.calls().count("hang") == 1
    assert read.value["text"] == part.read_text()
    assert not Path(read.value["path"]).is_relative_to(stage.home)
    wait_until(lambda: not copies(cluster))


def test_a_killed_client_leaves_nothing_running_and_resumes_on_this_machine(stage, cluster):
    runs = [stage.run("a"), stage.run("b", held=True)]
    with stage.command(runs, scheduler=cluster.scheduler_address, workers=1) as command:
        wait_until(lambda: stage.calls() == ["a", "b"])
        assert copies(cluster)
        command.kill()
    wait_until(lambda: not (stage.survivors() or copies(cluster)))
    stage.release()
    assert [(each.done, each.resumed) for each in stage.batch(runs)] == [(1, 1), (1, 0)]


def test_a_worker_with_other_code_is_refused(stage, cluster, monkeypatch):
    (stage.home / "doings.py").write_text("def act(call): return 1\n")
    monkeypatch.syspath_prepend(stage.home)
    with pytest.raises(InputError, match=r"worker tcp://127.0.0.1:\d+: doings has other code"):
        stage.batch([stage.run("a")], scheduler=cluster.scheduler_address)
    assert stage.lines() == []


def test_the_run_of_a_killed_dask_worker_is_made_on_another(stage, cluster):
    runs = [stage.run("a", held=True), stage.run("b")]
    with stage.command(runs, scheduler=cluster.scheduler_address) as command:
        wait_until(lambda: stage.calls() == ["a", "b"] and stage.recorded() == ["b"])
        keeper = next(row[2] for row in stage.diary() if row[0] == "a")
        dask_worker = psutil.Process(keeper).parent()
        assert dask_worker.ppid() == os.getpid()
        dask_worker.send_signal(signal.SIGKILL)
        wait_until(lambda: stage.calls() == ["a", "a", "b"])
        stage.release()
        assert command.wait(PATIENCE) == 0 and command.stderr.read() == b""
    assert stage.lines() == ["a", "b"] and all(each.done for each in read_batch(stage.folder))


def test_a_scheduler_that_goes_away_ends_the_batch_and_fails_no_run(stage, cluster):
    """The last test to use the cluster."""
    runs = [stage.run("a"), stage.run("b", held=True)]
    address = cluster.scheduler_address
    with stage.command(runs, scheduler=address, workers=1) as command:
        wait_until(lambda: stage.calls() == ["a", "b"])
        cluster.sync(cluster.scheduler.close)
        assert command.wait(PATIENCE) == 1
        said = command.stderr.read().decode()
        assert said == f"the scheduler at {address} no longer answers; run again to resume\n"
    assert stage.lines() == ["a"]


def test_a_scheduler_that_does_not_answer_is_named(stage, monkeypatch):
    monkeypatch.setattr("planners.batches.cluster.CONNECTING", 0.3)
    with socket.socket() as closed:  # Bound and not listening, so that it is nobody else's.
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(InputError, match=f"no dask scheduler answers at {address}; check"):
            stage.batch([stage.run("a")], scheduler=address)
        monkeypatch.setitem(sys.modules, "distributed", None)
        with pytest.raises(InputError, match="`cluster` with: pip install 'dask"):
            stage.batch([stage.run("a")], scheduler=address)
