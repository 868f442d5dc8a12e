import json
import re
import signal
import subprocess
import sys
import threading
from http.client import HTTPConnection
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from planners import read_task, route
from planners.cli import main
from planners.report.scenery import scenery_of
from tests.browser import unpacked
from tests.planners.editor.desks import YARD, serving

EXAMPLES = Path(__file__).parents[3] / "planners" / "examples"
CUBE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


@pytest.fixture
def server(tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "outside.obj").write_text(CUBE)
    (tmp_path / "folder" / "task.toml").write_text(YARD)
    with serving(tmp_path / "folder" / "task.toml") as running:
        yield running


def send(server, path, body=None, **headers):
    own = {"Origin": server.url[:-1], "Content-Type": "application/json"} if body else {}
    headers = own | {name.replace("_", "-"): value for name, value in headers.items()}
    connection = HTTPConnection("127.0.0.1", server.port, timeout=100)
    sent = {name: value for name, value in headers.items() if value is not None}
    connection.request("POST" if body else "GET", path, body, sent)
    with connection.getresponse() as response:
        return response.status, response.read()


def ask(server, path, **request):
    status, content = send(server, path, json.dumps(request) if request else None)
    assert status == 200, content
    return unpacked(content)


def saving(server, **tables):
    opened = ask(server, "/task")
    return {"draft": opened["draft"] | tables, "revision": opened["revision"]}


def test_it_listens_on_loopback_and_answers_to_both_its_names(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"
    assert send(server, "/")[0] == send(server, "/", Host=f"localhost:{server.port}")[0] == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org"},
        {"Host": "example.org:{port}", "Origin": "http://example.org:{port}"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://example.org"},
        {"Origin": "http://127.0.0.1:{port}0"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
    ],
)
def test_another_host_or_origin_can_neither_read_nor_save(server, headers):
    headers = {name: value.format(port=server.port) for name, value in headers.items()}
    body = json.dumps(saving(server, goal={"position": [5, 1]}))
    assert send(server, "/task", **headers)[0] == send(server, "/save", body, **headers)[0] == 403
    assert server.desk.path.read_text() == YARD


def test_a_post_needs_an_origin_and_one_json_object_of_a_sane_size(server):
    body = json.dumps(saving(server, goal={"position": [5, 1]}))
    assert send(server, "/save", body, Origin=None)[0] == 403
    assert send(server, "/save", body, Content_Type="text/plain")[0] == 415
    assert send(server, "/save", body, Content_Length="9" * 5000)[0] == 413
    assert send(server, "/save", body, Content_Length="-1")[0] == 411
    assert [send(server, "/save", bad)[0] for bad in ("{", "[]", "[" * 5000)] == [400] * 3
    assert server.desk.path.read_text() == YARD


@pytest.mark.parametrize("path", ["/task.toml", "/../outside.obj", "/%2e%2e/outside.obj", "/save"])
def test_no_file_is_served(server, path):
    assert send(server, path)[0] == 404


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        ({"object": [{"file": "../outside.obj"}]}, "cannot name a new file"),
        ({"load": {"file": "../outside.obj", "mass": 1}}, "cannot name a new file"),
        ({"world": {"file": "../outside.obj"}}, "only the tables"),
        ({"gait": {"captures": ["../outside.bvh"]}}, "only the tables"),
        ({"mannequin": {"stature": 9}}, "[mannequin] stature is 9"),
        ({"goal": {"position": [float("nan"), 0]}}, "[goal] position"),
        ({"goal": {"position": [1, 0], "heading": None}}, "empty"),
        ({"goal": {"position": [10**400, 0]}}, "[goal] position"),
        ({"object": [{"name": "\ud800", "box": [1, 1, 1], "position": [9, 9]}]}, "whole text"),
        ({"object": [3]}, "object"),
        ({"start": {}}, "[start] is missing"),
    ],
)
def test_a_bad_draft_is_refused_in_words_and_nothing_is_saved(server, tables, words):
    for path in ("/routes", "/walk", "/save"):
        assert words in ask(server, path, **saving(server, **tables))["error"]
    assert server.desk.path.read_text() == YARD


def test_the_saved_task_routes_as_the_page_showed_and_nothing_else_is_written(server, tmp_path):
    stairs = {"stairs": 3, "width": 3, "position": [3, 0, 0], "name": '"</script>\n=1+1'}
    request = saving(server, object=[stairs], load={"box": [0.3, 0.4, 0.2], "mass": 20})
    shown = {way["name"]: way for way in ask(server, "/routes", **request)["ways"]}
    assert shown["shortest"]["climb_m"] > 0.45 and shown["least energy"]["climb_m"] < 0.01
    ask(server, "/save", **request)
    task = read_task(server.desk.path)
    assert stairs["name"] in task.world.part_names
    for name, way in route(task).ways.items():
        assert way.energy_kcal == shown[name]["energy_kcal"]
    assert {path.name for path in tmp_path.rglob("*")} == {"folder", "task.toml", "outside.obj"}


def test_each_way_is_walked_as_it_was_routed(server):
    request = saving(server, object=[{"stairs": 3, "width": 3, "position": [3, 0, 0]}])
    for way, height in (("shortest", 0.51), ("least energy", 0.0)):
        ground = ask(server, "/walk", way=way, **request)["walk"]["ground"]
        assert ground[2::3].max() == pytest.approx(height, abs=0.03)


def test_an_edit_ends_a_hopeless_search_for_a_walk(server):
    walls = [(1.9, 0.2, x, y) for x in (-1.35, 1.35) for y in (-2.2, 2.2)]
    walls += [(0.2, 4.6, x, 0) for x in (-2.3, 2.3)]
    pen = [{"box": [a, b, 3], "position": [x, y]} for a, b, x, y in walls]
    request = saving(server, object=pen, load={"box": [1.2, 1.2, 0.6], "mass": 5, "level": True})
    answers = []
    walk = threading.Thread(target=lambda: answers.append(ask(server, "/walk", **request)))
    walk.start()
    while walk.is_alive():
        assert ask(server, "/routes", **request)["status"] == "solved"
        walk.join(0.2)
    assert answers == [{"error": "an edit ended the search"}]


def test_a_file_that_was_changed_elsewhere_is_not_overwritten(server):
    request = saving(server, goal={"position": [5, 1]})
    server.desk.path.write_text(YARD + "heading = 90\n")
    assert "has changed since" in ask(server, "/save", **request)["error"]
    assert ask(server, "/task")["draft"]["goal"] == {"position": [6, 0], "heading": 90}


def test_nor_is_one_that_changed_while_the_page_was_loading(server, monkeypatch):
    def slowly(*arguments):
        server.desk.path.write_text(YARD + "heading = 90\n")
        return scenery_of(*arguments)

    monkeypatch.setattr("planners.editor.desk.scenery_of", slowly)
    assert "has changed since" in ask(server, "/save", **saving(server))["error"]


def test_a_link_out_of_the_folder_is_not_written_through(server, tmp_path):
    server.desk.path.rename(tmp_path / "real.toml")
    server.desk.path.symlink_to(tmp_path / "real.toml")
    assert "link" in ask(server, "/save", **saving(server, goal={"position": [5, 1]}))["error"]
    assert server.desk.path.is_symlink() and (tmp_path / "real.toml").read_text() == YARD


@pytest.mark.parametrize(
    ("encoding", "word"),
    [("utf-16", "café"), ("utf-8-sig", "café"), ("cp1252", "café"), ("cp1251", "склад")],
)
def test_a_task_from_windows_keeps_its_encoding_its_line_ends_and_its_files(server, encoding, word):
    (server.desk.path.parent / "parts").mkdir()
    (server.desk.path.parent / "parts" / "tin.obj").write_text(CUBE)
    text = YARD + f'[[object]]\nfile = "parts\\tin.obj"  # {word}, was file = "a\\b"\n'
    server.desk.path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    request = saving(server)
    request["draft"]["object"][1]["position"] = [8, 8, 0]
    ask(server, "/save", **request)
    wanted = text.replace("parts\\", "parts/") + "position = [8, 8, 0]\n"
    assert server.desk.path.read_bytes() == wanted.replace("\n", "\r\n").encode(encoding)


def test_a_task_is_not_saved_if_its_code_page_would_lose_letters(server):
    content = f"{YARD}# 倉庫、東\n".encode("shift_jis")
    server.desk.path.write_bytes(content)
    assert "save it as UTF-8" in ask(server, "/save", **saving(server))["error"]
    assert server.desk.path.read_bytes() == content


@pytest.mark.parametrize("name", ["hills", "steps", "lamp"])
def test_a_terrain_a_floor_plan_and_a_scene_open_and_route(name):
    with serving(EXAMPLES / f"{name}.toml") as server:
        answer = ask(server, "/routes", **saving(server))
        assert answer["status"] == "solved" and len(answer["ways"]) == 2
        assert not ask(server, "/routes", have=list(answer["shapes"]), **saving(server))["shapes"]


def test_a_bad_task_or_a_port_in_use_is_refused(server, tmp_path, capsys):
    assert main(["edit", str(tmp_path / "none.toml")]) == 2
    assert main(["edit", str(server.desk.path), "--port", str(server.port)]) == 2
    errors = capsys.readouterr().err
    assert "none.toml: no such file" in errors and f"cannot use port {server.port}" in errors


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_the_command_serves_until_ctrl_c(server):
    command = [sys.executable, "-m", "planners", "edit", server.desk.path, "--no-browser"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            assert b"<canvas" in build_opener(ProxyHandler({})).open(url).read()
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
