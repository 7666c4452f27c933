from itertools import cycle
from types import SimpleNamespace

import pytest
from py_trees import ports
from py_trees.common import Status

from executive import SearchtrackError, load_tree
from executive.scope import Scope

STATUSES = {"R": Status.RUNNING, "S": Status.SUCCESS, "F": Status.FAILURE}


@pytest.fixture(autouse=True)
def log(monkeypatch, tmp_path):
    """Defines <Scripted> and <Read>, and gives the test its own folder, blackboard and clock."""
    monkeypatch.setattr(ports, "_REGISTRY", {})
    monkeypatch.chdir(tmp_path)
    log = SimpleNamespace(ticked=[], halted=[], read=[], time=0.0)

    class Scripted(ports.BehaviourWithPorts):
        INPUT_PORTS = {"statuses": ports.PortInformation(str)}
        OUTPUT_PORTS = {}
        letters = None

        def update(self):
            self.letters = self.letters or cycle(self.get_input("statuses"))
            log.ticked.append(f"{self.name}:{(letter := next(self.letters))}")
            return STATUSES[letter]

        def terminate(self, new_status):
            if new_status is Status.INVALID and self.status is Status.RUNNING:
                log.halted.append(self.name)

    class Read(ports.BehaviourWithPorts):
        INPUT_PORTS = {"number": ports.PortInformation(int)}
        OUTPUT_PORTS = {}

        def update(self):
            log.read.append(self.get_input("number", default=-1))
            return Status.SUCCESS

    with Scope(lambda: log.time).entered():
        yield log


@pytest.fixture
def load(tmp_path):
    """Loads t.xml, made of a whole file's text, or of the main tree's and others' bodies."""

    def load(body, others=None, **options):
        if "<root" not in body:
            trees = {"Main": body, **(others or {})}.items()
            body = "".join(f'<BehaviorTree ID="{k}">{v}</BehaviorTree>\n' for k, v in trees)
            body = f'<root BTCPP_format="4" main_tree_to_execute="Main">{body}</root>'
        (tmp_path / "t.xml").write_text(body, encoding="utf-8")
        return load_tree("t.xml", **options)

    return load


@pytest.fixture
def refusal(load):
    def refusal(*args, **options):
        with pytest.raises(SearchtrackError) as caught:
            load(*args, **options)
        return str(caught.value)

    return refusal


@pytest.fixture
def play(log):
    """The root's statuses, a letter for each tick of 0.1 s, until it ends."""

    def play(root, most=30):
        letters = ""
        while len(letters) < most and not letters.endswith(("S", "F")):
            root.tick_once()
            letters += root.status.name[0]
            log.time += 0.1
        return letters

    return play
