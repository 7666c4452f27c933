"""Going through the things on the table, in search of certain objects."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from controllers.geometry import Array
from controllers.guide import Guide
from controllers.vision import Sighting
from executive.nodes.routine import Script
from executive.runtime import Runtime
from models.catalogue import UNKNOWN, Catalogue
from models.instances import SURE, Instance

SWEEPS = 2  # of the table, since a thing may move to where the head has already been
SPACING = 0.05  # m between the points that a sweep must cover
DOUBT = 0.01  # probability below which a thing is ruled out
CERTAIN = 0.93  # probability from which no other thing need be compared with it
MOST_VIEWS = 150  # of things, in one search


class Survey:
    """Offers the things that are remembered and may fit, and then whatever else it can find."""

    def __init__(
        self,
        runtime: Runtime,
        catalogue: Catalogue,
        names: Sequence[str],
        view: Callable[[Guide], Script[Sighting | None]],
    ) -> None:
        self._runtime, self._catalogue, self._names, self._view = runtime, catalogue, names, view
        self._rejected: list[Instance] = []
        self._deferred: list[Instance] = []
        self._views, self._swept = 0, False
        self._thorough = False  # a sweep has covered the whole table, and was not cut short
        self.start_over()

    def start_over(self) -> None:
        """The robot may have moved something."""
        self._sweeps, self._goals = 0, {"gaze": _within(self._runtime.senses.body.reach)}

    def reject(self, instance: Instance) -> None:
        self._rejected.append(instance)

    def defers(self, instance: Instance) -> bool:
        """Put a likely thing by, once, until the rest of the table has shown nothing likelier."""
        likely = SURE <= self._fit(instance) < CERTAIN and not instance.loaded
        if likely and not self._swept:
            self._deferred.append(instance)
        return instance in self._deferred

    def next_thing(self) -> Script[Instance | None]:
        table = self._runtime.table
        while self._sweeps < SWEEPS and self._views < MOST_VIEWS:
            remembered = max(filter(self._may_fit, table.instances), key=self._fit, default=None)
            guide = on(remembered) if remembered else Guide(table.is_new, goals=self._goals)
            self._runtime.tally["looks"] += self._views > 0
            self._views += 1
            sighting = yield from self._view(guide)
            if sighting and sighting.blob:
                height = self._runtime.senses.body.table_height
                instance = table.notice(sighting.blob, self._catalogue, height)
                if remembered and remembered is not instance:
                    table.forget(remembered)
                return instance
            if remembered:
                table.forget(remembered)
            else:
                self._thorough |= not len(self._goals["gaze"])
                self._sweep_again()
        return None

    @property
    def doubtful(self) -> Instance | None:
        """A thing that was passed over, and yet could not be ruled out."""
        return next(filter(self._in_doubt, self._rejected), None)

    @property
    def conclusive(self) -> bool:
        """Whether finding nothing shows that nothing is there."""
        return self._sweeps >= SWEEPS and self._thorough and not self.doubtful

    def verdict(self) -> str:
        """Why nothing was found."""
        if self._sweeps < SWEEPS:
            return f"gave up after {MOST_VIEWS} views, because the table keeps changing"
        if not self._thorough:
            return "could not look over the whole table in time"
        if not self._names:
            return "nothing on the table will do" if self._rejected else "the table is empty"
        wanted = " or ".join(self._names)
        if thing := self.doubtful:
            x, y, _ = thing.blob.centre
            return f"cannot tell whether the thing at ({x:.2f}, {y:.2f}) is the {wanted}"
        there = Counter(instance.name for instance in self._runtime.table.instances)
        seen = [f"{count} {name}" for name, count in there.items() if name != UNKNOWN]
        seen += [f"{there[UNKNOWN]} unknown"] * (UNKNOWN in there)
        return f"no {wanted} is there; the table has {', '.join(seen) or 'nothing on it'}"

    def _sweep_again(self) -> None:
        sweeps = self._sweeps
        self.start_over()
        self._sweeps = sweeps + 1
        deferred, self._deferred, self._swept = self._deferred, [], True
        if deferred:
            self._sweeps = 0
        elif self._sweeps < SWEEPS:
            # Another view may settle a doubt, and an old memory may be of something else by now.
            self._rejected = [i for i in self._rejected if i.name != UNKNOWN]
            for instance in self._runtime.table.instances:
                if instance not in self._rejected and not instance.loaded:
                    self._runtime.table.forget(instance)

    def _in_doubt(self, instance: Instance) -> bool:
        return bool(self._names) and self._fit(instance) > DOUBT

    def _fit(self, instance: Instance) -> float:
        if not self._names or instance.belief.catalogue is not self._catalogue:
            return 1.0
        return instance.belief.is_one_of(self._names)

    def _may_fit(self, instance: Instance) -> bool:
        unexamined = not instance.evidence
        passed = instance in self._rejected or instance in self._deferred
        return not passed and (unexamined or self._fit(instance) > DOUBT)


def on(instance: Instance, gaze: Array | None = None, **more: object) -> Guide:
    """A guide to one thing, with the places to look at: by default, where it was."""
    goals = {"gaze": instance.blob.centre[None, :2] if gaze is None else gaze}
    return Guide(instance.is_in, instance.blob, goals, **more)  # type: ignore[arg-type]


@lru_cache
def _within(reach: tuple[float, float]) -> Array:
    """Points that cover the part of the table where the arm works."""
    nearest, farthest = reach[0] - SPACING / 2, reach[1] + SPACING / 2
    grid = np.mgrid[0:farthest:SPACING, -farthest:farthest:SPACING].reshape(2, -1).T
    distances = np.hypot(*grid.T)
    return grid[(distances > nearest) & (distances < farthest)]
