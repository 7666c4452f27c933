"""`searchtrack run` and `searchtrack replay`, as processes."""

import json
import os
import pty
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from executive.cli.main import main
from executive.viewer.events import Ending

SEARCHTRACK = Path(sys.executable).with_name("searchtrack")
STUCK = """
import time
from py_trees.behaviour import Behaviour
from py_trees.composites import Sequence
from py_trees.timers import Timer

class Stuck(Behaviour):
    def update(self):
        print("stuck", flush=True)
        time.sleep(60)

def create_root():
    return Sequence("root", True, [Timer("wait", 0.5), Stuck("my node")])
"""


@pytest.fixture
def searchtrack(monkeypatch, capfd, tmp_path):
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["searchtrack", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capfd.readouterr()

    return call


def test_a_plain_run_tells_its_story_and_imports_no_extra():
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run(
        [SEARCHTRACK, "run", "grab"], capture_output=True, text=True, env=environment
    )
    assert done.returncode == 0 and "\x1b" not in done.stdout
    assert "SUCCESS after" in done.stdout and "the goal is met" in done.stdout
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "py_trees" in imported and not imported & {"mcap", "viser"}


def test_a_terminal_gets_the_live_tree():
    reader, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": "1"}
    with subprocess.Popen(
        [SEARCHTRACK, "run", "grab"], stdout=terminal, env=environment
    ) as process:
        os.close(terminal)
        screen = b""
        with suppress(OSError):  # how Linux ends a terminal
            while chunk := os.read(reader, 4096):
                screen += chunk
    os.close(reader)
    text = re.sub(r"\x1b\[[\d;?]*\w", "", screen.decode())
    assert process.returncode == 0
    assert re.search(r"[X0] grab.*1 grab.*SUCCESS after", text, re.DOTALL)


def test_a_failure_says_where_and_why(searchtrack):
    code, out, _ = searchtrack("run", "grab", "--time-limit", "0.1")
    assert code == 1 and 'FAILURE after 0.1 s at "' in out and "time limit" in out


def test_a_plot_is_drawn_after_the_run(searchtrack):
    code, out, _ = searchtrack("run", "radio", "--plot", "belief.SVG")
    assert code == 0 and "→ radio" in out and "<svg" in Path("belief.SVG").read_text("utf-8")


def test_json_is_alone_on_standard_output(searchtrack):
    Path("t.py").write_text(
        "from py_trees.behaviours import Success\n"
        "import os\ndef create_root(word='no'):\n    print(word)\n    os.write(1, b'raw')\n"
        "    return Success('done')"
    )
    Path("t.toml").write_text('[objects.b]\nsource = "block"\n[goal]\nlifted = "b"')
    code, out, err = searchtrack("run", "t.py", "--json", "--seed", "4", "--set", "word=yes")
    result = json.loads(out)
    assert (code, err, result["seed"], result["false_success"]) == (0, "yes\nraw", 4, True)
    assert {"status", "reason", "goal_met", "sim_seconds", "cpu_seconds", "looks"} <= result.keys()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run grub", 'did you mean "grab"'),
        ("run grab --plot a.txt", "must end in"),
        ("run grab --plot no/a.png", "no/a.png"),
        ("run grab --plot a.png --record a.png", "a.png"),
        ("run grab --record no/a.mcap", "no such folder"),
        ("run grab --port 9000", "--view"),
        ("replay none.mcap", "none.mcap: No such file"),
        ("replay .", "not a file"),
        ("run ~nobody_at_all/t.py", "no such tree file"),
        ("replay ~nobody_at_all/a.mcap", "No such file"),
        pytest.param(f"run grab --models {'m' * 300}", "mmm: ", id="an overlong name"),
    ],
)
def test_bad_input_gets_one_line(searchtrack, arguments, cause):
    code, out, err = searchtrack(*arguments.split())
    assert (code, out, err.count("\n")) == (2, "", 1) and cause in err
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("run mine", 'did you mean "mine.py"?'),
        ("run grab --models learned/objects", "which is learned"),
        ("run grab --time-limit 0", "'--time-limit': should be above 0"),
    ],
)
def test_a_near_miss_gets_advice(searchtrack, arguments, advice):
    Path("learned/objects").mkdir(parents=True)
    Path("learned/objects/mug.json").touch()
    Path("mine.py").touch()
    code, _, err = searchtrack(*arguments.split())
    assert code == 2 and advice in err


def test_a_tilde_that_the_shell_left_is_home(searchtrack, monkeypatch, tmp_path):
    (home := tmp_path / "home").mkdir()
    (home / "s.toml").touch()
    monkeypatch.setenv("HOME", str(home))
    assert searchtrack("check", "grab", "--scene=~/s.toml", "--models=~")[0] == 0
    assert searchtrack("render", "grab", "--out=~/t.txt")[0] == 0 and (home / "t.txt").exists()


def test_help_and_version(searchtrack):
    assert searchtrack("run", "-h") == searchtrack("run", "--help")
    assert re.fullmatch(r"searchtrack \d\S+\n", searchtrack("--version")[1])


@pytest.mark.parametrize(
    "arguments", ["run grab --view", "run grab --record a.mcap", "replay a.mcap"]
)
def test_a_missing_extra_is_named(searchtrack, monkeypatch, arguments):
    for name in list(sys.modules):
        if re.match(r"viser|mcap|executive\.viewer\.(page|server|stage|record)", name):
            monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "viser", None)
    monkeypatch.setitem(sys.modules, "mcap", None)
    code, _, err = searchtrack(*arguments.split())
    assert code == 2 and 'pip install ".[view]"' in err


def test_a_view_that_nobody_opens_ends_by_itself(searchtrack, monkeypatch):
    monkeypatch.setattr("executive.viewer.page.FIRST_WAIT", 0.1)
    code, out, err = searchtrack(
        "run", "grab", "--view", "--port", "0", "--json", "--time-limit", "0.3"
    )
    assert code == 1 and "time limit" in json.loads(out)["reason"] and "http://127.0.0.1:" in err


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_its_recording(tmp_path, stop):
    from executive.viewer.recording import read

    (tmp_path / "t.py").write_text(STUCK)
    command = [SEARCHTRACK, "run", "t.py", "--record", "run.mcap"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as process:
        assert process.stdout.readline() == "stuck\n"
        process.send_signal(stop)
        _, err = process.communicate(timeout=30)
    timeline = read(tmp_path / "run.mcap")
    assert timeline.ticks[-1].time >= 0.5
    if stop == signal.SIGKILL:
        assert timeline.latest(Ending) is None
    else:
        assert process.returncode == 130 and timeline.latest(Ending).status == "INTERRUPTED"
        assert re.fullmatch(r'.*t\.py:(9|10): node "my node": interrupted.*\n', err)
