"""A learned object: for each way that it can rest, the affordances that it has and where."""

import math
from collections.abc import Iterator
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, PositiveFloat, model_validator

from controllers.colours import COLOURS
from controllers.cues import ASPECTS
from controllers.errors import suggest
from controllers.files import Section
from controllers.geometry import Array, bearing
from controllers.grasps import FLOOR
from models.storage import Stored

Chance = Annotated[float, Field(ge=0, le=1)]
Length = Annotated[float, Field(ge=-10, le=10)]
Deviation = Annotated[float, Field(ge=1e-5, le=10)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Point = tuple[Length, Length]
Row = tuple[Length, Length, Length, Length]

MOST_RESTS, MOST_GRASPS = 100, 100
ALL_OR_NOTHING = 0.1  # a Beta prior's two parameters: most grasps nearly always hold, or never do
PAD_MIDDLE = 0.01  # m from the fingertips up to the middle of a contact
LEVEL = math.radians(12)  # the slope of a closing direction at which both fingers still get down


class FeatureModel(Section):
    """A visual affordance. Places are in the rest's frame, in metres and radians."""

    detection: Chance
    offset: Point = (0.0, 0.0)
    view_bias: Point = (0.0, 0.0)  # towards the camera and to the left, per unit of its slant
    deviation: Deviation = 0.05
    symmetry: Literal[0, 2, 4] = 0  # turns that leave it looking the same; 0 if it is round
    angle: Length = 0.0
    angle_deviation: Deviation = 1.0
    outliers: Chance = 1.0  # how often it is somewhere else altogether
    # The side from which it is missed or mistaken, as a von Mises: its κ is this vector's length.
    blind_side: Point = (0.0, 0.0)
    sizes: tuple[Length, Length, Length] = (0.0, 0.0, 0.0)  # height, scale and breadth
    size_deviations: tuple[Deviation, Deviation, Deviation] = (1.0, 1.0, 1.0)
    misfits: Chance = 1.0  # how often it is in its place, and yet its sizes are amiss


class GraspModel(Section):
    """A grasp affordance, and the tactile one that goes with it."""

    offset: Point
    height: Length  # of the fingertips
    angle: Length
    width: Length
    opening: PositiveFloat
    felt: tuple[Length, Length] | None = None  # the least and greatest width between closed fingers
    trials: Count = 0
    successes: Count = 0
    load: PositiveFloat = 1.0  # times the object's weight with which it was tried

    @property
    def chance(self) -> float:
        return min(1.0, (self.successes + ALL_OR_NOTHING) / (self.trials + 2 * ALL_OR_NOTHING))


class Rest(Section):
    """One stable way up. Its frame is on the table, under the middle of the object.

    A way up has two of these if the object looks quite different from some side.
    """

    share: float = Field(gt=0, le=1)
    object_to_rest: tuple[Row, Row, Row]
    symmetry: Literal[0, 1, 2, 4] = 1  # turns that no feature tells apart; 0 for every turn
    lookalike: float = Field(0.2, ge=0, le=10)  # prior odds that a thing only resembles this
    fickle_colours: int = Field(0, ge=0, le=len(COLOURS))  # the fewest that any view showed
    features: dict[str, FeatureModel]
    grasps: list[GraspModel] = Field([], max_length=MOST_GRASPS)
    outline: list[Point] = []  # for pictures

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for kind in self.features.keys() - ASPECTS.keys():
            raise ValueError(f'no feature "{kind}"; {suggest(kind, ASPECTS)}')
        if "shape" not in self.features:
            raise ValueError('features has no "shape"')
        return self


class ObjectModel(Stored):
    """The first rest is the way up in which its file has it."""

    KIND = "searchtrack object"
    VERSION = 2

    name: str = Field(min_length=1)
    rests: list[Rest] = Field(min_length=1, max_length=MOST_RESTS)
    learned_by: str | None = None

    def grasps_in(self, rest: Rest) -> list[GraspModel]:
        """A rest's own grasps, then the best of each other rest that the table leaves room for."""
        others = {other.object_to_rest: other for other in self.rests if other.grasps}
        others.pop(rest.object_to_rest, None)
        carried = (carry_over(other.grasps[0], other, rest) for other in others.values())
        return [*rest.grasps, *filter(None, carried)]

    def affordances(self) -> Iterator[str]:
        """The features that are worth tracking in some rest."""
        return (k for k in ASPECTS if any(worth_tracking(r.features.get(k)) for r in self.rests))


def worth_tracking(feature: FeatureModel | None) -> bool:
    return feature is not None and feature.detection >= 0.5 and feature.deviation < 0.015


def carry_over(grasp: GraspModel, learned_in: Rest, rest: Rest) -> GraspModel | None:
    """The same two contacts in another rest, untried; None if the table is in a finger's way."""
    before, after = np.array(learned_in.object_to_rest), np.array(rest.object_to_rest)
    turn: Array = after[:, :3] @ before[:, :3].T
    closing = turn @ (-math.sin(grasp.angle), math.cos(grasp.angle), 0.0)
    x, y, z = turn @ ((*grasp.offset, grasp.height + PAD_MIDDLE) - before[:, 3]) + after[:, 3]
    if abs(closing[2]) > math.sin(LEVEL) or z < FLOOR:
        return None
    return GraspModel(
        offset=(x, y),
        height=max(FLOOR, z - PAD_MIDDLE),
        angle=bearing(closing) - math.pi / 2,
        width=grasp.width,
        opening=grasp.opening,
    )
