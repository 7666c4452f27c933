import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from py_trees import ports

from executive.cli.main import main

FOREIGN = Path(__file__).parents[4] / "shared" / "data" / "xml"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(ports, "_REGISTRY", {})


@pytest.fixture
def searchtrack(monkeypatch, capsys):
    """Runs a command in this process."""

    def searchtrack(*words):
        monkeypatch.setattr(sys, "argv", ["searchtrack", *map(str, words)])
        with pytest.raises(SystemExit) as end:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=end.value.code, out=out, err=err)

    return searchtrack


@pytest.fixture
def xml():
    """Writes t.xml: a sequence with a step on each line from the second, and any other trees."""

    def xml(*steps, others=""):
        head = '<root BTCPP_format="4" main_tree_to_execute="M"><BehaviorTree ID="M"><Sequence>'
        lines = [head, *steps, f"</Sequence></BehaviorTree>{others}</root>"]
        Path("t.xml").write_text("\n".join(lines), encoding="utf-8")
        return "t.xml"

    return xml


@pytest.fixture
def foreign():
    if not FOREIGN.is_dir():
        pytest.skip("other projects' trees are not beside the repository, in shared/data/xml")
    return sorted(path for path in FOREIGN.rglob("*") if path.is_file())
