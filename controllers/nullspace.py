""" "Subject to": any number of tasks in priority order, composed into one limited command."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from controllers.geometry import Array
from controllers.robot import Body

NEAR_SINGULAR = 0.02  # singular value below which the inverse is damped
RANK_TOLERANCE = 1e-8
LIMIT_MARGIN = 0.002  # share of a joint's range that is kept clear at each end
AT_LIMIT = 0.01  # share of its speed limit that a joint has left when it counts as stopped


@dataclass(frozen=True, eq=False)
class Task:
    """One controller's wish for this tick: `jacobian @ velocities == rate`, using `joints`."""

    jacobian: Array
    rate: Array
    joints: Array  # a mask
    guarded: Array  # the rows that subordinates must leave undisturbed


def compose(tasks: Sequence[Task], positions: Array, body: Body) -> Array:
    """Joint velocities that serve each task as far as its superiors and the limits allow.

    Joints that no task claims get exactly zero.
    """
    if not tasks:
        return np.zeros_like(positions)
    margin = LIMIT_MARGIN * (body.upper - body.lower)
    most = np.minimum(np.maximum((body.upper - margin - positions) / body.period, 0), body.speed)
    least = np.maximum(np.minimum((body.lower + margin - positions) / body.period, 0), -body.speed)
    no_rise, no_fall = most < AT_LIMIT * body.speed, least > -AT_LIMIT * body.speed
    most[no_rise], least[no_fall] = np.inf, -np.inf  # these are locked below, not slowed

    free = np.ones(len(positions), dtype=bool)
    while True:
        velocities = _prioritise(tasks, free, least, most)
        blocked = (no_rise & (velocities > 0)) | (no_fall & (velocities < 0))
        if not blocked.any():
            return velocities
        free &= ~blocked


def _prioritise(tasks: Sequence[Task], free: Array, least: Array, most: Array) -> Array:
    velocities = np.zeros(len(free))
    claimed = np.zeros(len(free), dtype=bool)
    guarded: list[Array] = []
    for task in tasks:
        # A task may use its superiors' joints only to cancel what its own would do to them.
        claimed |= task.joints & free
        jacobian = (task.jacobian * task.joints)[:, claimed]
        if guarded:
            jacobian = jacobian @ _nullspace(np.concatenate(guarded)[:, claimed])
        if jacobian.size:
            step = np.zeros(len(free))
            step[claimed] = _solve(jacobian, task.rate - task.jacobian @ velocities)
            velocities += step * _share_within(step, least - velocities, most - velocities)
        guarded.append(task.guarded)
    return velocities


def _nullspace(rows: Array) -> Array:
    """The projector onto motions that leave these rows at rest. Undamped, so nothing leaks."""
    _, singular, directions = np.linalg.svd(rows, full_matrices=False)
    taken = directions[singular > RANK_TOLERANCE]
    return np.eye(rows.shape[1]) - taken.T @ taken


def _solve(jacobian: Array, rate: Array) -> Array:
    """The pseudo-inverse's answer, fading to zero in directions that are nearly singular."""
    left, singular, right = np.linalg.svd(jacobian, full_matrices=False)
    return (rate @ left * singular / np.maximum(singular, NEAR_SINGULAR) ** 2) @ right


def _share_within(step: Array, least: Array, most: Array) -> float:
    """The largest share of a step that fits the bounds. Scaling keeps its direction."""
    moving = abs(step) > 1e-12
    shares = np.where(step > 0, most, least)[moving] / step[moving]
    return max(0.0, float(shares.min(initial=1.0)))
