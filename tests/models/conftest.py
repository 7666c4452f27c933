"""Toy objects with coarse features, and inference over them by brute force."""

import math

import numpy as np
import pytest

from controllers.features import Feature
from models import catalogue
from models.belief import Belief
from models.network import network
from models.objects import FeatureModel, GraspModel, ObjectModel, Rest

CENTRE, SLANT = 0.5 + 0.1j, -0.6 + 0.3j


def _feature(offset=(0, 0), symmetry=2, angle=0.0, sizes=(0.05, 0.1, 0.04), **more):
    usual = {"detection": 0.9, "deviation": 0.07, "angle_deviation": 0.35, "outliers": 0.1}
    usual |= {"size_deviations": (0.01, 0.02, 0.01), "misfits": 0.1}
    return FeatureModel(offset=offset, symmetry=symmetry, angle=angle, sizes=sizes, **usual | more)


def _object(name, grasp, **features):
    grasp = GraspModel(offset=grasp[:2], angle=grasp[2], height=0.01, width=0.04, opening=0.06)
    rest = Rest(share=1, object_to_rest=np.eye(3, 4).tolist(), features=features, grasps=[grasp])
    return ObjectModel(name=name, rests=[rest])


@pytest.fixture
def toys():
    """Two objects of one shape. Their features have orders 0, 2 and 4 between them."""
    return [
        _object(
            "torch",
            (0.15, 0.0, 0.3),
            shape=_feature(),
            red=_feature((0.18, 0.05), 0, view_bias=(0.05, 0.02), detection=0.7),
            green=_feature((-0.1, 0.1), 4, 0.4, outliers=0.25),
            black=_feature((0.1, -0.1), blind_side=(1.0, 0.7), detection=0.6),
        ),
        _object(
            "whisk",
            (-0.05, 0.15, 1.5),
            shape=_feature(),
            red=_feature((-0.1, -0.1), 2, 1.0, (0.05, 0.13, 0.05)),
            blue=_feature((0.0, 0.15), detection=0.8),
        ),
    ]


@pytest.fixture
def believe(toys, monkeypatch):
    """Gives a belief in the toys after some looks, and the same on a grid."""
    monkeypatch.setattr(catalogue, "GOAL_BLUR", (0.07, 0.35))  # so that a coarse grid resolves it

    def after(*looks, partial=False, **options):
        compiled = catalogue.Catalogue(network(toys), **options)
        belief, grid = Belief.noticed(compiled, CENTRE, SLANT, partial), Grid(compiled)
        grid.trust = belief.trust
        for kind, *seen in looks:
            feature = seen and Feature(seen[0], seen[1], 0.055, seen[2], 0.11, 0.045) or None
            belief = belief.observe(kind, feature)
            grid.observe(kind, feature)
        return belief, grid

    return after


class Grid:
    """Pr(row, yaw, x, y, Z) as a table, from the generative model and nothing else."""

    trust = 1.0

    def __init__(self, compiled):
        self.catalogue = compiled
        self.yaws = np.linspace(0, 2 * math.pi, 32, endpoint=False)
        steps = np.linspace(-1.125, 1.125, 46)
        self.xs, self.ys = CENTRE.real + steps, CENTRE.imag + steps
        line = normal(steps, 0.25) * (steps[1] - steps[0])
        self.mass = np.einsum("r,t,x,y->rtxy", compiled.prior, np.full(32, 1 / 32), line, line)

    def observe(self, kind, feature):
        column = self.catalogue.columns[kind]
        blind = column.blind_side[:, None] * (self.trust == 1)
        facing = np.angle(SLANT) - self.yaws - np.angle(blind)
        blinded = np.exp(abs(blind) * np.cos(facing)) / np.i0(abs(blind))
        if feature is None:
            missed = (1 - column.detection * self.trust)[:, None] * blinded
            self.mass = self.mass * missed[..., None, None]
            return
        place, angle = np.array([complex(feature.x, feature.y)]), np.array([feature.theta])
        sizes = np.array([[feature.z, feature.scale, feature.breadth]])
        (true,), (stray,) = self.chances(column, place, sizes)
        (turn,), (x,), (y,) = self.factors(column, place, angle)
        placed = np.einsum("r,rt,rtx,rty->rtxy", true, turn, x, y)
        self.mass = self.mass * (placed + (stray[:, None] * blinded)[..., None, None])

    def chances(self, column, places, sizes):
        """By hit and row: the density of a true hit's sizes, and of the whole of a stray."""
        broad = 1 / ((abs(sizes[:, None]) + 0.005) * math.log(100))
        usual = normal(sizes[:, None] - column.sizes, column.size_deviations)
        usual = np.where(column.misfits[:, None] == 1, broad, usual)
        cut = (1 - self.trust) * np.array([0.05, 1, 1])
        usual = (1 - cut) * usual + cut * 2 * broad * (sizes[:, None] < column.sizes)
        loose = (usual / 2 + broad / 2).prod(axis=2)
        sized = (1 - column.misfits) * usual.prod(axis=2) + column.misfits * loose
        away = (places - CENTRE)[:, None]
        anywhere = normal(away.real, 0.25) * normal(away.imag, 0.25) / math.pi
        found, placed = column.detection * self.trust, (1 - column.outliers) * self.trust
        return found * placed * sized, found * (1 - placed) * loose * anywhere

    def factors(self, column, places, angles):
        """By hit, row and yaw: the density of its axis on a half turn, of its x, and of its y."""
        arms = column.offset[:, None] * np.exp(1j * self.yaws) + column.view_bias[:, None] * SLANT
        origins = (places[:, None, None] - arms)[..., None]
        deviation = np.sqrt(column.variance)[:, None, None]
        errors = angles[:, None, None] - self.yaws - column.angle[:, None]
        turn = np.zeros(errors.shape)
        for row, order in enumerate(column.order):
            sharpness = column.concentration[row]
            for step in np.arange(order) * 2 * math.pi / order:
                turn[:, row] += np.exp(sharpness * np.cos(errors[:, row] - step))
            turn[:, row] /= order * math.pi * np.i0(sharpness)
        x, y = normal(origins.real - self.xs, deviation), normal(origins.imag - self.ys, deviation)
        return turn, x, y

    def rows(self):
        return self.mass.sum(axis=(1, 2, 3)) / self.mass.sum()

    def expect(self, turn, x, y):
        """By hit and row, the expectation of a product of factors."""
        mass = self.mass / self.mass.sum()
        over_x = (x.transpose(1, 2, 0, 3) @ mass).transpose(2, 0, 1, 3)
        return (turn * np.vecdot(over_x, y)).sum(axis=2)

    def draw(self, rng, count):
        cells = rng.choice(self.mass.size, count, p=self.mass.ravel() / self.mass.sum())
        rows, turn, x, y = np.unravel_index(cells, self.mass.shape)
        return rows, self.xs[x] + 1j * self.ys[y], self.yaws[turn]

    def show(self, column, poses, rng):
        """What the camera makes of a feature in each pose: a place, an axis and sizes."""
        rows, places, yaws = poses
        noise = rng.standard_normal((len(rows), 2)) @ (1, 1j)
        places = places + np.exp(1j * yaws) * column.offset[rows] + column.view_bias[rows] * SLANT
        angles = rng.vonmises(yaws + column.angle[rows], column.concentration[rows])
        stray = rng.random(len(rows)) < column.outliers[rows]
        places = np.where(
            stray, CENTRE + 0.25 * noise, places + column.variance[rows] ** 0.5 * noise
        )
        angles = np.where(stray, rng.uniform(0, math.pi, len(rows)), angles)
        if column.sizes.ndim == 1:  # a goal has none
            return places, angles, None
        loose = stray | (rng.random(len(rows)) < column.misfits[rows])
        wrong = loose[:, None] & (rng.random((len(rows), 3)) < 0.5)
        wrong |= column.misfits[rows, None] == 1
        broad = np.exp(rng.uniform(math.log(0.005), math.log(0.5), wrong.shape)) - 0.005
        usual = rng.normal(column.sizes[rows], column.size_deviations[rows])
        return places, angles, np.where(wrong, broad, usual)


def normal(errors, deviation):
    return np.exp(-((errors / deviation) ** 2) / 2) / (deviation * math.sqrt(2 * math.pi))
