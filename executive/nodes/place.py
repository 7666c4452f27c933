"""Putting down what the hand holds."""

from typing import Any

import numpy as np
from py_trees.ports import PortInformation

from controllers.blobs import FEWEST_PIXELS, Blob
from controllers.errors import SearchtrackError
from controllers.geometry import Array, length
from controllers.guide import Guide
from controllers.landings import Landing, landing_at, landing_in
from executive.nodes.leaves import Track
from executive.nodes.objects import Find
from executive.nodes.routine import Failed, Looking, Script, Step
from executive.nodes.schema import Schema
from models.instances import Instance

NEAR = 0.025  # m from a spot that counts as on it
NEW_SURFACE = 0.005  # m by which a surface must have advanced, to be what was put there
BELOW_RIM = 0.015  # m that a thing must get down, to be inside
SLIP = 0.005  # m by which empty fingers close, if what they held is gone


class Place(Looking):
    """Sets what the hand holds down in a container, on an object or at a spot, and lets go.

    It finds the container or the object by sight, and lowers the hand until something takes the
    weight. It succeeds only after looking again and seeing the thing there.
    """

    INPUT_PORTS = {
        "into": PortInformation(str, False, "a learned container"),
        "on": PortInformation(str, False, "a learned object"),
        "at": PortInformation(tuple[float, float], False, "x, y on the table"),
    }
    OUTPUT_PORTS = {}

    def __init__(self, name: str = "", **ports: Any) -> None:
        given = [f"{port} {value}" for port, value in ports.items() if value is not None]
        super().__init__(name or " ".join(["Place", *given]), ports)
        if len(self.literals | self.keys) != 1:
            raise SearchtrackError("Place needs exactly one of its ports into, on and at")
        (self._how,) = self.literals | self.keys
        if self._how != "at":
            self._find: Find = self.adopt(Find(object=self.literals.get(self._how)))
        self._lower = self.adopt(Schema("place", "Lower"))
        self._let_go = self.adopt(Track("release", "Let go"))

    def script(self) -> Script[str]:
        if not self.runtime.senses.gripping:
            raise Failed("the hand is empty")
        where = self.get_input(self._how)
        if self._how == "at":
            yield from self._at(np.array(where))
        else:
            yield from self._with(where, inside=self._how == "into")
        return f"it is {self._how.removesuffix('to')} {where}"

    def _at(self, spot: Array) -> Script[None]:
        senses = self.runtime.senses
        nearest, farthest = senses.body.reach
        if spot[0] < 0 or not nearest <= length(spot) <= farthest:
            raise Failed(f"the spot is not within reach: {nearest:g} to {farthest:g} m, in front")

        def there() -> Guide:
            return Guide(
                lambda blob: bool(blob.feature.covers(spot[None], 0.0)[0]),
                goals={"gaze": spot[None]},
            )

        if (yield from self.view(there())):
            raise Failed("something is already on the spot")
        around = self._obstacles()
        place, landing = landing_at(spot, senses.body.table_height, around, senses)
        if landing.height > senses.body.table_height + NEAR:
            raise Failed("there is no room at the spot")
        yield from self._set_down(place, landing)
        sighting = yield from self.view(there())
        if not (sighting and sighting.blob and length(sighting.blob.centre[:2] - spot) < NEAR):
            raise Failed("it did not stay on the spot")

    def _with(self, name: str, inside: bool) -> Script[None]:
        senses = self.runtime.senses
        self._find.names = [name]
        if failure := (yield Step(self._find)):
            raise Failed(failure)
        host = self._find.thing
        assert host
        before, outline = host.blob, host.first_seen.feature
        around = np.concatenate([before.points, senses.points_around(before)])
        if inside:
            place, landing = landing_in(outline, around, senses)
        else:
            top = before.part(before.points[:, 2] > before.feature.z - NEW_SURFACE).feature
            place, landing = landing_at(top.position[:2], top.z, around, senses)
        underside = yield from self._set_down(place, landing)
        host.loaded = True
        guide = Guide(
            lambda blob: bool(host.owns(blob.points).sum() >= FEWEST_PIXELS),
            before,
            {"gaze": before.centre[None, :2]},
        )
        sighting = yield from self.view(guide)
        if not (sighting and sighting.blob and host.unmoved_in(sighting.blob)):
            raise Failed(f"the {name} has moved")
        host.blob = sighting.blob
        if not _has_arrived(host, before, underside, inside):
            raise Failed(f"it did not end up {'in' if inside else 'on'} the {name}")

    def _set_down(self, place: Array, landing: Landing) -> Script[float]:
        """Gives the height of the thing's underside when it was let go."""
        senses = self.runtime.senses
        width = senses.reading.opening

        def dropped() -> str | None:
            lost = not senses.gripping and senses.reading.opening < width - SLIP
            return "it fell from the hand" if lost else None

        guide = Guide(goals={"setdown": place[None]}, parent=landing, obstacles=self._obstacles())
        if failure := (yield Step(self._lower, guide, dropped)):
            raise Failed(failure)
        underside = float(senses.hand_position[2]) - senses.grip_height
        yield Step(self._let_go)
        yield Step(self._withdraw)
        return underside

    def _obstacles(self) -> Array:
        seen = (blob.points for blob in self.runtime.senses.vision.surroundings)
        return np.concatenate([self.runtime.table.points(), *seen])


def _has_arrived(host: Instance, before: Blob, underside: float, inside: bool) -> bool:
    """Whether something now fills space, in or on the host, that was empty before."""
    new = host.blob.points[before.frame.sees_through(host.blob.points, NEW_SURFACE)]
    if len(new) < 2 * FEWEST_PIXELS:
        return False
    outline, (low, high) = host.first_seen.feature, np.quantile(new, [0.02, 0.98], axis=0)
    if not outline.covers((low + high)[None] / 2, -NEW_SURFACE)[0]:
        return False
    if inside:
        return bool(min(underside, low[2]) < outline.z - BELOW_RIM)
    return bool(low[2] > before.feature.z - 2 * NEW_SURFACE)
