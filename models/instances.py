"""The things on the table: one instance, with its own belief, for each."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from controllers.blobs import CELL, FEWEST_PIXELS, Blob
from controllers.colours import COLOURS
from controllers.cues import ASPECTS
from controllers.features import Feature, highest
from controllers.geometry import Array, length
from controllers.senses import Senses
from models.belief import Belief
from models.catalogue import UNKNOWN, Catalogue

STILL = 0.003  # m by which two views of a thing that has not moved may differ
NEW_AREA = 1e-4  # m²: less than the wide view can notice, so that the fovea agrees with it
SURE = 0.8  # probability from which a thing is taken to be an object


class Instance:
    def __init__(self, catalogue: Catalogue, blob: Blob, table_height: float) -> None:
        self.blob = self.first_seen = blob
        self.evidence: dict[str, Feature | None] = {}
        self.tries: Counter[str] = Counter()
        self.loaded = False  # something has been put in it or on it, so it no longer looks itself
        self._table_height = table_height
        centre = complex(*blob.centre[:2])
        slant = camera_slant(blob, table_height)
        self.belief = self._prior = Belief.noticed(catalogue, centre, slant, blob.partial)

    @property
    def name(self) -> str:
        name, chance = next(iter(self.belief.identity().items()))
        return name if chance >= SURE else UNKNOWN

    @property
    def obscure(self) -> bool:
        """Whether it is the view, rather than the thing, that may keep it from having a name."""
        frame = self.blob.frame
        poor = self.blob.partial or frame.smoothed or not frame.shows_colour
        return poor and max(self.belief.identity().values()) < SURE

    def owns(self, points: Array) -> Array:
        return self.first_seen.owns(points) | self.blob.owns(points)  # what it holds may stick out

    def is_in(self, blob: Blob) -> bool:
        return blob.mostly_in(self.first_seen)

    def is_about(self, blob: Blob) -> bool:
        """Whether a view, perhaps a coarser one, shows it much as it was."""
        return bool(
            self.owns(blob.points).mean() > 0.9
            and length(blob.centre - self.blob.centre) < 2 * CELL
        )

    @property
    def outline(self) -> list[tuple[float, float]]:
        return [(x, y) for x, y, _ in highest(self.blob.points, CELL / 2).round(3).tolist()]

    def unmoved_in(self, blob: Blob) -> bool:
        if self.loaded:
            return bool(blob.feature.covers(self.first_seen.points, CELL).mean() > 0.95)
        bounds = [np.append(b.points.min(0), b.points.max(0)) for b in (self.blob, blob)]
        return length(bounds[0] - bounds[1]) < 2 * STILL and blob.partial == self.blob.partial

    def measure(self, kinds: Iterable[str], blob: Blob | None) -> None:
        """Take some features from a view of the thing, or else count them as missed."""
        for kind in kinds:
            self.evidence[kind] = ASPECTS[kind].measure(blob, self._table_height) if blob else None
            self.tries[kind] += 1
        # The camera stays put, so a second look has the first one's errors: it replaces it.
        self.belief = self._prior
        lit = self.blob.frame.shows_colour
        for kind, feature in self.evidence.items():
            if lit or kind not in COLOURS:
                self.belief = self.belief.observe(kind, feature)
        if lit and self.evidence.keys() >= set(COLOURS):
            self.belief = self.belief.showing_only([c for c in COLOURS if self.evidence[c]])


class Table:
    """What one executive remembers, from one node to the next."""

    def __init__(self) -> None:
        self.instances: list[Instance] = []
        self._taken: tuple[Instance, Array] | None = None

    def take(self, instance: Instance, senses: Senses) -> None:
        """The fingers have closed on it. It stays listed until a look finds it gone."""
        self._taken = instance, senses.burden

    def held(self, senses: Senses) -> Instance | None:
        """The instance in the hand, unless the hand has since let go or taken something else."""
        holds = self._taken and senses.gripping and self._taken[1] is senses.burden
        return self._taken[0] if self._taken and holds else None

    def is_new(self, blob: Blob) -> bool:
        """Whether some of a blob belongs to no instance."""
        unowned = np.ones(len(blob), dtype=bool)
        for instance in self.instances:
            unowned &= ~instance.owns(blob.points)
        return bool(unowned.sum() >= max(FEWEST_PIXELS, NEW_AREA / blob.pixel**2))

    def notice(self, blob: Blob, catalogue: Catalogue, table_height: float) -> Instance:
        """The instance that a view shows. One that has moved starts its belief again."""
        there = [instance for instance in self.instances if instance.is_in(blob)]
        same = (i for i in there if i.belief.catalogue is catalogue and i.unmoved_in(blob))
        instance = next(same, None) or Instance(catalogue, blob, table_height)
        instance.blob = blob
        self.instances = [*(other for other in self.instances if other not in there), instance]
        return instance

    def forget(self, instance: Instance) -> None:
        self.instances = [other for other in self.instances if other is not instance]

    def points(self, but: Instance | None = None) -> Array:
        others = (i.blob.points[::3] for i in self.instances if i is not but)
        return np.concatenate([np.empty((0, 3)), *others])


def camera_slant(blob: Blob, table_height: float) -> complex:
    """From a blob towards the camera, per metre of the camera's height."""
    camera = blob.frame.camera_to_world[:3, 3]
    return complex(*(camera - blob.centre)[:2]) / float(camera[2] - table_height)
