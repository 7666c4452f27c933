"""`searchtrack learn`: bad input, and being stopped. tests/examples/ has it succeed."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from executive import Library
from executive.cli.main import main
from executive.training import schemas
from models.library import BUNDLED

SEARCHTRACK = Path(sys.executable).with_name("searchtrack")
WEDGE = str(Path(__file__).parents[3] / "examples" / "wedge.obj")
IMPORTS = "from executive import Context, schema, search, track\n"
LOOK = '{"look": search("gaze"), "see": track("shape")}'
# The command, learning one rest and one grasp, with a mishap just before one of its functions.
MISHAP = """
import os, resource, signal
import executive.cli.main, executive.training.grasp_trials, models.storage, sim.turntable, sim.world
sim.turntable.DROPS, executive.training.grasp_trials.PROOFS = 0, ((1,),)
signal.signal(signal.SIGINT, signal.default_int_handler)
def before(*arguments, function={function}):
    {mishap}
    return function(*arguments)
{function} = before
executive.cli.main.main()
"""
FULL_DISK = "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"


@pytest.fixture
def refusal(monkeypatch, capfd, tmp_path):
    """Runs `learn`, which must refuse and write no model, and gives its message."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments, out="out"):
        monkeypatch.setattr(sys, "argv", ["searchtrack", "learn", *arguments, "--out", out])
        with pytest.raises(SystemExit) as stop:
            main()
        assert stop.value.code == 2 and not list(tmp_path.rglob("*.json"))
        return capfd.readouterr().err.partition("error: ")[2]

    return call


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["schemas", "serch_track"], 'did you mean "search_track"'),
        (["schemas", "touch", "Touch"], 'two contexts are called "touch"'),
        (["schemas", "absent.py"], "absent.py: no such .py file"),
        (["schemas", "--robot", "pnda"], 'did you mean "panda"'),
        (["schemas", "--plot", "curve.gif"], "must end in .png"),
        (["object", "block", "absent.stl"], 'no object file "absent.stl"'),
        (["object", "block", "BLOCK"], 'would both be "block"'),
        (["object", "block", "radio", "--name", "a"], "there are several"),
        (["object", "block", "--name", "../up"], "use letters and digits"),
        (["object", "block", "--name", "Unknown"], "is reserved"),
        (["object", "block", "--name", "n" * 300], "too long"),
        (["object", "block", "--scale", "nan"], "must be positive"),
    ],
)
def test_bad_arguments_are_refused(refusal, arguments, cause):
    assert cause in refusal(*arguments)


def test_a_bad_mesh_is_described_in_the_commands_own_terms(refusal):
    Path("empty.obj").write_text("nothing")
    assert refusal("object", "empty.obj").startswith(f"{Path.cwd() / 'empty.obj'}: no triangles")
    assert refusal("object", WEDGE).endswith("set --scale (0.001 for a mesh in millimetres)\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = (", "mine.py:2: SyntaxError"),
        ("x = 1", "mine.py: it defines no Context"),
        ('A = Context("a", {"s": search("gase")})', 'mine.py:2: no search space "gase"'),
        ('A = Context("a", {"s": search("gaze")})', 'mine.py: context "a" must end in a TRACK'),
        ('A = Context("a", {"s": schema("tuoch")})', 'mine.py: no learned schema "tuoch"'),
        (f'A = Context("a", {LOOK}, openings=[lambda *_: 1 / 0])', "mine.py:2: ZeroDivision"),
        ('A = Context("a", {"t": track("purple")}, trials=1)', "never converged in 3 trials"),
    ],
)
def test_a_fault_in_a_context_is_placed_in_its_file(refusal, monkeypatch, text, message):
    monkeypatch.setattr(schemas, "TRIAL_TIME", 1.0)
    Path("mine.py").write_text(IMPORTS + text)
    assert message in refusal("schemas", "mine.py")


@pytest.mark.parametrize(("verb", "kind"), [("schemas", "schemas"), ("object", "objects")])
def test_an_unwritable_folder_is_refused_before_any_learning(refusal, monkeypatch, verb, kind):
    monkeypatch.setattr("sim.world.World.reset", lambda *_: pytest.fail("learning began"))
    what = "touch" if verb == "schemas" else "block"
    Path(kind).write_text("in the way")
    assert refusal(verb, what, out=".").startswith(f"cannot make the folder {kind}")
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not bind the superuser
    assert refusal(verb, what).startswith("cannot write in the folder")


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_stopped_half_way_it_leaves_every_model_whole(tmp_path, stop, status):
    contexts = f'A = Context("a", {LOOK}, trials=4)\nB = Context("touch", {LOOK}, trials=999)'
    (tmp_path / "mine.py").write_text(IMPORTS + contexts)
    (folder := tmp_path / "schemas").mkdir()
    earlier = (BUNDLED / "schemas" / "touch.json").read_bytes()
    (folder / "touch.json").write_bytes(earlier)
    command = [SEARCHTRACK, "learn", "schemas", "mine.py", "--out", "."]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while not (folder / "a.json").exists() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(stop)
        assert "Traceback" not in process.communicate(timeout=30)[1]
    assert process.returncode == status
    assert (folder / "touch.json").read_bytes() == earlier
    assert Library(tmp_path).schema("a").learned_by.startswith("searchtrack learn schemas mine.py")


@pytest.mark.parametrize(
    ("function", "mishap", "status", "said"),
    [
        ("os.fsync", "signal.raise_signal(signal.SIGKILL)", -9, ""),
        ("os.fsync", "signal.raise_signal(signal.SIGINT)", 130, ""),
        ("models.storage.Stored.write", FULL_DISK, 2, "cannot write objects/block.json: File too"),
        ("sim.world.World.reset", FULL_DISK, 2, "cannot "),
    ],
)
def test_a_mishap_leaves_an_objects_earlier_model_whole(tmp_path, function, mishap, status, said):
    (folder := tmp_path / "objects").mkdir()
    earlier = (BUNDLED / "objects" / "block.json").read_bytes()
    (folder / "block.json").write_bytes(earlier)
    program = MISHAP.format(function=function, mishap=mishap)
    command = [sys.executable, "-c", program, "learn", "object", "block", "--out", "."]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == status and said in done.stderr and "Traceback" not in done.stderr
    assert (folder / "block.json").read_bytes() == earlier
    assert Library(tmp_path).files("objects").keys() == Library().files("objects").keys()
