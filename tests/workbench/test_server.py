"""``dgtext open`` as a process: what it refuses, and what it keeps when it is killed."""

import json
import signal
import subprocess
import threading
import time

import psutil
import pytest
from benches import COMMAND, Bench
from corpus import feedback, feedback_map

import dgtext
from dgtext._core import _limits
from dgtext.cli import main
from dgtext.workbench._open_project import OpenProject
from dgtext.workbench._requests import Choices
from dgtext.workbench._wording import for_screens
from dgtext.workbench._workbench import Workbench

CSV = feedback(150)[["text", "stars", "day"]].to_csv(index=False).encode()
ADD = json.dumps({"edits": [{"type": "add", "name": "Train"}]})


def project_in(folder):
    feedback_map()[0].save(folder / "p.dgtext")
    (folder / "in.csv").write_bytes(CSV)
    return Bench(folder, "p.dgtext")


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    with project_in(tmp_path_factory.mktemp("open")) as bench:
        yield bench


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    with Bench(tmp_path_factory.mktemp("empty")) as bench:
        yield bench


def test_it_listens_on_loopback_only(bench):
    sockets = psutil.Process(bench.process.pid).net_connections()
    assert {one.laddr.ip for one in sockets if one.status == "LISTEN"} == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("path", "headers"),
    [
        ("/{}", {}),
        ("/wrong/{}", {}),
        ("/%C3%A9/{}", {}),
        ("{}", {"Host": "evil.example", "Origin": "http://evil.example"}),
        ("{}", {"Host": "127.0.0.1:1", "Origin": None}),
        ("{}", {"Origin": "http://evil.example"}),
        ("{}", {"Origin": "null"}),
    ],
)
def test_a_request_needs_the_token_and_a_right_host_and_origin(bench, path, headers):
    for method, name in [("GET", ""), ("GET", "texts"), ("POST", "edit"), ("POST", "upload")]:
        status, content = bench.request(method, path.format(name), **headers)
        assert (status, b"Food" in content) == (403, False)
    assert bench.request("POST", "edit", ADD, Origin=None)[0] == 403
    assert (bench.request("GET", "texts", Origin=None)[0], "Train" in bench.sizes()) == (200, False)


@pytest.mark.parametrize("path", ["upload?name=a.csv", "edit"])
def test_a_body_past_the_limit_is_refused_before_it_is_sent(bench, path):
    status, content = bench.request("POST", path, Content_Length=str(_limits.UPLOAD_BYTES + 1))
    assert (status, b"the limit is" in content) == (413, True)


@pytest.mark.parametrize("body", ["{", "[]", '{"edits": 3}', '{"edits": [3]}', "[" * 100_000])
def test_a_malformed_request_gets_an_error(bench, body):
    assert bench.request("POST", "edit", body)[0] == 400


def test_the_browser_names_no_path(empty, bench):
    assert empty.upload("../../x/..\\up.csv", CSV)["upload"]["name"] == "up.csv"
    assert "cannot be opened" in empty.post("open", id=str(bench.folder / "p.dgtext"))["error"]
    assert bench.request("GET", "download?kind=../p.dgtext")[0] == 400
    assert [*empty.folder.parent.rglob("up.csv")] == []


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xlsx", b"no workbook"),
        ("a.pdf", b"%PDF"),
        ("a.csv", b""),
        ("a.csv", b"text,b\nx,y\nx,y\n1,2,3\n"),
    ],
)
def test_a_bad_file_gets_the_commands_reason_without_its_flags(
    empty, name, content, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(content)
    assert main(["map", name]) == 1
    message = capsys.readouterr().err.removeprefix("dgtext: error: ")
    problem = empty.upload(name, content)["problem"]
    assert problem.split(". ")[0].rstrip(".") == message.split(". ")[0].rstrip(".\n")
    assert "--" not in problem


def test_a_damaged_project_is_refused_and_leaves_nothing(empty, bench):
    empty.upload("q.dgtext", (bench.folder / "p.dgtext").read_bytes()[:5000])
    assert empty.finish()["problem"].startswith("q.dgtext is damaged")
    assert [*empty.folder.glob("*.dgtext")] == []


def test_a_job_can_be_cancelled_and_begun_again(tmp_path):
    (tmp_path / "in.csv").write_bytes(CSV)
    with Bench(tmp_path, "in.csv") as bench:
        upload = bench.get("status")["upload"]
        roles = {column["role"]: column["name"] for column in upload["columns"]}
        assert [roles[role] for role in ("texts", "score", "date")] == ["text", "stars", "day"]
        bench.post("start", texts=["text"], date="stars")
        assert "does not hold dates" in bench.finish()["problem"]
        bench.post("start", texts=["text"])
        bench.post("cancel")
        assert [bench.get("status")[part] for part in ("job", "project")] == [None, None]
        bench.post("start", texts=["text"], score="stars")
        name = bench.finish()["project"]["name"]
        assert [path.name for path in tmp_path.glob("*.dgtext")] == [name]
        assert [*dgtext.load(tmp_path / name).columns_] == ["stars", "day"]


def test_no_second_process_writes_an_open_project(bench, monkeypatch, capsys):
    monkeypatch.chdir(bench.folder)
    before = (bench.folder / "p.dgtext").read_bytes()
    assert main(["map", "in.csv", "--model=p.dgtext", "--save-model=p.dgtext"]) == 1
    assert "Another dgtext has it open" in capsys.readouterr().err
    with pytest.raises(OSError, match="Another dgtext has it open"):
        dgtext.load("p.dgtext").save("p.dgtext")
    second = subprocess.run([*COMMAND, "p.dgtext"], capture_output=True, text=True, timeout=120)
    assert (second.returncode, "Another dgtext has it open" in second.stderr) == (1, True)
    assert (bench.folder / "p.dgtext").read_bytes() == before


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_server_has_lost_no_edit_and_no_new_fit_replaces_them(
    stop, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    done = []

    def keep_editing():
        try:
            while True:
                answer = bench.post("edit", edits=[{"type": "add", "name": f"T{len(done)}"}])
                if answer.get("errors") != [None]:  # A server that is stopping may refuse it.
                    break
                done.append(f"T{len(done)}")
        except (OSError, ValueError):
            pass

    with project_in(tmp_path) as bench:
        (editing := threading.Thread(target=keep_editing)).start()
        while len(done) < 3 and editing.is_alive():
            time.sleep(0.01)
        bench.process.send_signal(stop)
        editing.join()
        bench.process.wait()
    assert len(done) >= 3
    assert main(["map", "in.csv", "--no-pretrained", "--save-model=p.dgtext"]) == 1
    assert main(["map", "in.csv", "-q", "--model=p.dgtext", "--save-model=p.dgtext"]) == 0
    assert {*done} <= {*dgtext.load("p.dgtext").themes_["name"]}
    assert not (tmp_path / "p.dgtext.edits").exists()
    assert main(["map", "in.csv", "--no-pretrained", "--save-model=p.dgtext"]) == 1


def test_a_fit_that_is_cancelled_as_it_is_written_leaves_no_project(tmp_path, monkeypatch):
    feedback(40)[["text"]].to_csv(tmp_path / "in.csv", index=False)
    (folder := tmp_path / "projects").mkdir()
    workbench, threads = Workbench(folder, tmp_path, may_download=False), []

    def written_and_cancelled(*arguments):
        project = OpenProject(*arguments)
        threads.append(threading.current_thread())
        workbench.cancel(only_the_job=True)
        return project

    monkeypatch.setattr("dgtext.workbench._workbench.OpenProject", written_and_cancelled)
    workbench.begin_with(tmp_path / "in.csv")
    workbench.start(Choices(texts=("text",)))
    while workbench.status()["job"]:
        time.sleep(0.05)
    threads[0].join()
    assert [path for path in folder.iterdir() if path.suffix != ".lock"] == []


@pytest.mark.parametrize(
    ("message", "worded"),
    [
        ("If so, pass --missing 6,7.", "If so, set “No answer” to 6,7."),
        ("It is bad. Pass `encoding`. Or pass `quotes` off.", "It is bad. Set “Encoding”."),
        (
            "There is no column '--a `text`' for `label`.",
            "There is no column '--a `text`' for “Score”.",
        ),
    ],
)
def test_a_message_names_only_what_a_screen_has(message, worded):
    assert for_screens(message) == worded
