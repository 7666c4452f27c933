"""A first decision among synthetic objects: the closed form, beside particles.

A thing has been noticed, and no more. A decision is the entropy of its grasp and the information of
every look. The particles have the same model and as many outer samples; each inner sum is over all
of them, the sample's own included. They are vectorised: sizes are judged once for each object, and
all the exponents of a look are one matrix product. Errors are root mean squares over the looks and
the seeds, against the closed form with many samples, which the tests check against a grid.
"""

import math
import statistics
import time
from collections.abc import Callable

import numpy as np
from scipy.special import i0e

from controllers.colours import COLOURS
from controllers.cues import ASPECTS
from models.belief import Belief
from models.catalogue import Catalogue, Column
from models.information import SAMPLES, Outlook
from models.modes import ANYWHERE, SIZES, size_densities, stray_density
from models.network import network
from models.objects import FeatureModel, GraspModel, ObjectModel, Rest

PARTICLES = 20_000
SEEDS = 8
REFERENCE = (16, 256)  # runs, and the samples of each
FAMILY = 4  # objects that have one body, and differ in their marks and grasps

Decide = Callable[[Belief, np.random.Generator], np.ndarray]


def measure() -> dict:
    figures = {f"{count} models": _compare(count) for count in (10, 100, 1000)}
    larger, smaller = (figures[f"{n} models"]["closed form"]["CPU, ms"] for n in (1000, 100))
    return figures | {"time for 1000 over time for 100": larger / smaller}


def _compare(count: int) -> dict:
    rng = np.random.default_rng(count)
    belief = Belief.noticed(Catalogue(network(synthetic(count, rng))), 0.5 + 0j)
    runs, samples = REFERENCE
    reference = np.mean([closed_form(belief, rng, samples) for _ in range(runs)], axis=0)
    trials = [
        [_trial(decide, belief, seed) for decide in (closed_form, particles)]
        for seed in range(SEEDS)  # in turn, so that a busy moment falls on both alike
    ]
    figures = {}
    for name, found in zip(("closed form", "particles"), zip(*trials, strict=True), strict=True):
        seconds, answers = zip(*found, strict=True)
        squares = (np.array(answers) - reference) ** 2
        figures[name] = {
            "CPU, ms": 1e3 * statistics.median(seconds),
            "error in entropy, nats": math.sqrt(squares[:, 0].mean()),
            "error in information, nats": math.sqrt(squares[:, 1:].mean()),
        }
    ours, theirs = (figures[name]["CPU, ms"] for name in figures)
    return figures | {"times faster": theirs / ours}


def _trial(decide: Decide, belief: Belief, seed: int) -> tuple[float, np.ndarray]:
    rng, started = np.random.default_rng(seed), time.process_time()
    answer = decide(belief, rng)
    return time.process_time() - started, answer


def closed_form(belief: Belief, rng: np.random.Generator, samples: int = SAMPLES) -> np.ndarray:
    """The entropy, and then each look's information."""
    outlook = Outlook(belief, "grasp", rng, samples)
    return np.array([outlook.entropy, *(i.overall for i in outlook.weigh([*ASPECTS]).values())])


def particles(belief: Belief, rng: np.random.Generator) -> np.ndarray:
    goal = belief.catalogue.goal("grasp")
    rows, places, yaws = belief.given(goal.detection).modes.sample(rng, PARTICLES)
    outer, turns = np.arange(SAMPLES) * (PARTICLES // SAMPLES), np.exp(1j * yaws)
    every, mine = np.arange(len(belief.catalogue.prior)), rows[outer]

    def densities(column: Column, strays: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each outer sample's place, and the density of its place and axis in each particle."""
        means, axes = places + turns * column.offset[rows], yaws + column.angle[rows]
        variance, sharpness = column.variance[rows], column.concentration[rows]
        noise = rng.standard_normal((SAMPLES, 2)) @ (1, 1j)
        seen = means[outer] + np.sqrt(variance[outer]) * noise
        seen = np.where(strays, belief.centre + ANYWHERE * noise, seen)
        angles = rng.vonmises(axes[outer], sharpness[outer] * ~strays)
        # An axis is a von Mises in twice its angle, which spares a sum over its two ends.
        doubled = sharpness / 4 * np.exp(2j * axes)
        norms = np.log(2 * math.pi**2 * column.variance * i0e(column.concentration / 4))[rows]
        left = [seen.real, seen.imag, abs(seen) ** 2, np.cos(2 * angles), np.sin(2 * angles)]
        right = [means.real / variance, means.imag / variance, -0.5 / variance]
        right += [
            doubled.real,
            doubled.imag,
            abs(means) ** 2 / variance / -2 - sharpness / 4 - norms,
        ]
        exponents = np.column_stack([*left, np.ones(SAMPLES)]) @ np.array(right)
        return seen, np.exp(np.maximum(exponents, -200, out=exponents), out=exponents)

    with_goal = densities(goal, np.zeros(SAMPLES, dtype=bool))[1]
    evidence = with_goal.mean(axis=1)
    answers = [-np.log(evidence).mean()]
    for kind in ASPECTS:
        column = belief.catalogue.columns[kind]
        detection, outliers = column.detection[rows], column.outliers[rows]
        hit, shares = detection.mean(), with_goal @ detection / PARTICLES / evidence
        whether = shares * np.log(shares / hit) + (1 - shares) * np.log((1 - shares) / (1 - hit))
        strays = rng.random(SAMPLES) < outliers[outer]
        sizes = rng.normal(column.sizes[mine], column.size_deviations[mine])
        any_size = SIZES[0] * ((SIZES[1] / SIZES[0]) ** rng.random(sizes.shape) - 1)
        misfits = column.misfits[mine]
        wrong = np.where(misfits == 1, 1, (strays | (rng.random(SAMPLES) < misfits)) / 2)
        sizes = np.where(rng.random(sizes.shape) < wrong[:, None], any_size, sizes)
        seen, likelihood = densities(column, strays)
        sized, loose = (d * column.detection for d in size_densities(column, every, sizes, 1.0))
        loose *= np.outer(stray_density(seen, belief.centre), column.outliers)
        likelihood *= (sized * (1 - column.outliers)).take(rows, axis=1)
        likelihood += loose.take(rows, axis=1)
        joint = np.einsum("ij,ij->i", likelihood, with_goal)
        gains = np.log(joint * hit / (likelihood.sum(axis=1) * evidence * shares))
        answers.append(whether.mean() + hit * np.average(gains, weights=detection[outer]))
    return np.array(answers)


def synthetic(count: int, rng: np.random.Generator) -> list[ObjectModel]:
    """Each has the geometric features, four coloured marks and a grasp."""

    def feature() -> FeatureModel:
        return FeatureModel(
            detection=rng.uniform(0.8, 0.99),
            offset=rng.uniform(-0.06, 0.06, 2).tolist(),
            deviation=rng.uniform(0.001, 0.004),
            symmetry=2 * int(rng.random() < 0.7),
            angle=rng.uniform(0, math.pi),
            angle_deviation=math.radians(rng.uniform(1, 5)),
            outliers=0.02,
            sizes=rng.uniform((0.02, 0.03, 0.01), (0.15, 0.2, 0.08)).tolist(),
            size_deviations=rng.uniform(0.0012, 0.003, 3).tolist(),
            misfits=0.02,
        )

    models = []
    for number in range(count):
        if number % FAMILY == 0:
            body = {kind: feature() for kind in ASPECTS if kind not in COLOURS}
        marks = {str(colour): feature() for colour in rng.choice(COLOURS, 4, replace=False)}
        offset, angle = rng.uniform(-0.06, 0.06, 2).tolist(), rng.uniform(0, math.pi)
        grasp = GraspModel(offset=offset, height=0.01, angle=angle, width=0.04, opening=0.06)
        rest = Rest(
            share=1, object_to_rest=np.eye(3, 4).tolist(), features=body | marks, grasps=[grasp]
        )
        models.append(ObjectModel(name=f"object {number}", rests=[rest]))
    return models
