import os
import subprocess
import sys
from pathlib import Path

import pytest

from executive import SearchtrackError, load_tree

HEAD = "from py_trees.behaviours import Success\n"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text=""):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def tree(name, imports="", label="'x'"):
    return write(name, f"{HEAD}{imports}\ndef create_root(): return Success({label})")


def test_settings_take_their_parameters_types():
    text = "def create_root(n: int, on=False, at: list[float] = (), word=None):\n"
    write("t.py", f"{HEAD}{text}    return Success(repr((n, on, at, word)))")
    given = {"N": "3", "on": "yes", "at": "1;2", "word": "4"}
    assert load_tree("t.py", parameters=given).name == "(3, True, [1.0, 2.0], '4')"
    with pytest.raises(SearchtrackError, match="--set n="):
        load_tree("t.py")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = (", r"t.py:1: SyntaxError"),
        ("\nimport nowhere", r"t.py:2: ModuleNotFoundError: No module named 'nowhere'"),
        ("raise SystemExit(0)", r"t.py:1: SystemExit"),
        ("x = 1", "must define create_root"),
        ("def create_root(): pass", "returned None"),
        ("from executive import Track\ndef create_root(): return Track('rde')", 't.py:2: .*"red"'),
        (
            f"{HEAD}from py_trees.decorators import Inverter\n"
            "create_root = lambda n=300: Inverter('', create_root(n - 1)) if n else Success('')",
            "limit of 200 levels",
        ),
    ],
)
def test_a_bad_python_tree(text, message):
    with pytest.raises(SearchtrackError, match=message):
        load_tree(write("t.py", text))


def test_python_as_windows_saves_it():
    text = f"{HEAD}def create_root():\n    return Success('größe')\n".replace("\n", "\r\n")
    Path("T.v2.PY").write_bytes(text.encode("utf-8-sig"))
    assert load_tree("T.v2.PY").name == "größe"
    Path("t.py").write_bytes(text.encode("utf-16"))
    with pytest.raises(SearchtrackError, match="save it as UTF-8"):
        load_tree("t.py")


@pytest.mark.parametrize(
    ("imports", "label"),
    [
        ("import helper", "helper.WORD"),
        ("from helper import *", "WORD"),
        ("from . import helper", "helper.WORD"),
        ("import parts.deep", "parts.deep.WORD"),
        ("from parts import deep", "deep.WORD"),
        ("from bare.inner import WORD", "WORD"),
    ],
)
def test_each_folder_has_its_own_neighbours(imports, label):
    path = list(sys.path)
    for folder in ("a", "b"):
        write(f"{folder}/helper.py", f"WORD = {folder!r}")
        write(f"{folder}/parts/__init__.py")
        write(f"{folder}/parts/deep.py", "from helper import WORD")
        write(f"{folder}/bare/inner.py", "from helper import WORD")
        assert load_tree(tree(f"{folder}/t.py", imports, label)).name == folder
    assert sys.path == path
    assert not {"helper", "parts", "bare"} & sys.modules.keys()
    with pytest.raises(SearchtrackError, match="No module named 'helper'"):
        load_tree(tree("c/t.py", "import helper"))


def test_a_neighbour_keeps_nothing_between_loads():
    write("helper.py", "seen = []")
    tree("t.py", "from helper import seen; seen.append(1)", "str(seen)")
    assert [load_tree("t.py").name for _ in range(2)] == ["[1]", "[1]"]


def test_a_neighbour_can_be_imported_while_ticking():
    node = (
        "class Late(Success):\n  def initialise(self):\n    import helper\n    self.name = helper.W"
    )
    roots = []
    for folder in ("a", "b"):
        write(f"{folder}/helper.py", f"W = {folder!r}")
        roots.append(
            load_tree(write(f"{folder}/t.py", f"{HEAD}{node}\ncreate_root = lambda: Late('')"))
        )
    for root in roots:
        root.tick_once()
    assert [root.name for root in roots] == ["a", "b"]


@pytest.mark.parametrize(
    ("theirs", "file", "imports"),
    [
        ("models.py", "t.py", "import models"),
        ("sim/__init__.py", "t.py", "from sim import x"),
        ("controllers/pid.py", "t.py", "import controllers.pid"),
        ("trees/helper.py", "trees/t.py", "from trees import helper"),
        ("models.py", "trees/t.py", "import models"),
    ],
)
def test_a_neighbour_with_one_of_our_names(theirs, file, imports):
    write(theirs)
    with pytest.raises(SearchtrackError, match=r"t.py:2: cannot import .* rename it"):
        load_tree(tree(file, imports))


def test_a_folder_of_learned_models_is_no_clash():
    write("models/schemas/x.json")
    assert load_tree(tree("t.py", "import models.library")).name == "x"


def test_the_commands_work_among_the_users_own_packages():
    for name in ("models.py", "sim.py", "trees/__init__.py"):
        write(name, "raise RuntimeError('the user\\'s module was imported')")
    write("trees/helper.py", "from executive import Search\nstep = Search('opening')")
    write("trees/t.py", "from helper import step\ndef create_root(): return step")
    program = Path(sys.executable).with_name("searchtrack")
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
    for command in (["check", "grab"], ["run"]):
        done = subprocess.run(
            [program, *command, "trees/t.py"], capture_output=True, env=environment
        )
        assert done.returncode == 0, done
