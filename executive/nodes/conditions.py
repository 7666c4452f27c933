"""Conditions: they answer in the tick that asks, and move nothing."""

from typing import Any

from py_trees.common import Status
from py_trees.ports import BehaviourWithPorts, PortInformation

from controllers.blobs import Blob
from controllers.controller import PATIENCE
from controllers.cues import ASPECTS
from controllers.errors import choose
from controllers.signals import CUES
from controllers.vision import BLIND
from executive.nodes.ports import Ported
from executive.nodes.task_goal import OBJECT, title
from models.library import current_library


class Condition(Ported, BehaviourWithPorts):
    INPUT_PORTS = {"object": OBJECT}
    OUTPUT_PORTS = {}
    CONDITION = True

    def __init__(self, name: str = "", **ports: Any) -> None:
        super().__init__(name or title(self, ports), ports)
        self._library = current_library()
        self._library.object_names(self.literals.get("object", []))

    @property
    def names(self) -> list[str]:
        return self._library.object_names(self.get_input("object") or [])

    def answer(self, holds: bool, otherwise: str) -> Status:
        self.feedback_message = "" if holds else otherwise
        return Status.SUCCESS if holds else Status.FAILURE


class Holding(Condition):
    """SUCCESS if both fingers feel something and, given an object, `Pick` took it for that."""

    INPUT_PORTS = {"object": OBJECT}
    OUTPUT_PORTS = {}

    def update(self) -> Status:
        senses, names = self.runtime.senses, self.names
        if not senses.gripping:
            return self.answer(False, "the hand is empty")
        held = self.runtime.table.held(senses)
        right = not names or (held is not None and held.name in names)
        return self.answer(right, "the hand holds something else")


class Sees(Condition):
    """SUCCESS if the camera shows a cue or an object where the head is pointing now.

    It is RUNNING only until there is a frame to judge by, and fails if none comes in 3 s. An object
    counts if it stands where it was recognised earlier, or if it can be recognised without turning
    the head.
    """

    INPUT_PORTS = {
        "object": OBJECT,
        "cue": PortInformation(str, False, "shape, motion or a colour", "shape"),
    }
    OUTPUT_PORTS = {}

    def __init__(self, name: str = "", **ports: Any) -> None:
        super().__init__(name, **ports)
        choose(self.literals.get("cue", "shape"), CUES, "cue")

    def initialise(self) -> None:
        self._asked = self.runtime.senses.time

    def update(self) -> Status:
        cue, names = choose(self.get_input("cue"), CUES, "cue"), self.names
        scene = self.runtime.senses.vision.scan()
        shown = scene and cue.select(scene, self.runtime.senses)
        if shown is None:
            if self.runtime.senses.time - self._asked > PATIENCE:
                return self.answer(False, BLIND)
            return Status.RUNNING
        seen = any(not names or self._name_of(blob.whole) in names for blob in shown)
        return self.answer(seen, f"no {' or '.join(names) or cue} in view")

    def _name_of(self, blob: Blob) -> str | None:
        senses, table = self.runtime.senses, self.runtime.table
        known = (i for i in table.instances if len(i.evidence) == len(ASPECTS) and i.is_about(blob))
        if instance := next(known, None):
            return instance.name
        if (closer := senses.vision.closer(blob)) is None:
            return None
        instance = table.notice(closer, self._library.catalogue(), senses.body.table_height)
        instance.measure(ASPECTS, closer)
        return instance.name
