""" "Subject to": any number of tasks in priority order, composed into one limited command.

At ten joints a numpy call costs more than its arithmetic, so the limits are plain lists and the
factorisations go straight to LAPACK.
"""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from controllers.geometry import Array
from controllers.robot import Body

Floats = list[float]

NEAR_SINGULAR = 0.06  # singular value below which the inverse is damped; less, and it chatters
RANK_TOLERANCE = 1e-8
STILL = 1e-9  # a speed that is only rounding error
LIMIT_MARGIN = 0.002  # share of a joint's range that is kept clear at each end
AT_LIMIT = 0.01  # share of its speed limit that a joint has left when it counts as stopped
SCRATCH = (False, False, True)  # dpotrf's lower, clean and overwrite_a: keywords are slower


class Task(NamedTuple):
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
    least, most, stops = _bounds(positions, body)
    velocities = [0.0] * len(most)
    claimed = tasks[0].joints
    usable = claimed.nonzero()[0]
    guarded: list[Array] = []
    for task in tasks:
        # A task may use its superiors' joints only to cancel what its own would do to them.
        jacobian = task.jacobian
        if task.joints.tobytes() != claimed.tobytes():
            claimed, jacobian = claimed | task.joints, jacobian * task.joints
            usable = claimed.nonzero()[0]
        columns = usable
        while True:  # a joint that it would push past a limit is lost to it, not to its superiors
            if not guarded:
                step = _solve(jacobian.take(columns, 1), task.rate)
            else:
                rows = guarded[0] if len(guarded) == 1 else np.concatenate(guarded)
                basis = _nullspace(rows.take(columns, 1))
                rate = task.rate - task.jacobian.dot(velocities)
                step = basis.dot(_solve(jacobian.take(columns, 1).dot(basis), rate))
            trial = velocities.copy()
            _add_within(trial, columns.tolist(), step.tolist(), least, most)
            blocked = [joint for joint, way in stops if way * trial[joint] > STILL]
            if not blocked:
                break
            columns = np.setdiff1d(columns, blocked)
        velocities = trial
        guarded.append(task.guarded)
    return np.array(velocities)


def _bounds(positions: Array, body: Body) -> tuple[Floats, Floats, list[tuple[int, int]]]:
    """Each joint's least and greatest velocity, and the joints that cannot go one way, +1 or -1.

    Those are left unbounded, since they are to be locked and not to slow the others.
    """
    ranges, slowest, fastest = _limits(body)
    least, most, stops = slowest.copy(), fastest.copy(), []
    for joint, position in enumerate(positions.tolist()):
        lower, upper, stride = ranges[joint]
        if upper - position < stride:
            most[joint] = (upper - position) / body.period
            if most[joint] < AT_LIMIT * fastest[joint]:
                most[joint] = math.inf
                stops.append((joint, 1))
        if position - lower < stride:
            least[joint] = (lower - position) / body.period
            if least[joint] > AT_LIMIT * slowest[joint]:
                least[joint] = -math.inf
                stops.append((joint, -1))
    return least, most, stops


@lru_cache(maxsize=4)
def _limits(body: Body) -> tuple[list[Floats], Floats, Floats]:
    """Each joint's usable range and the most that it moves in a tick; then the speed limits."""
    margin = LIMIT_MARGIN * (body.upper - body.lower)
    ranges = np.array([body.lower + margin, body.upper - margin, body.speed * body.period])
    return ranges.T.tolist(), (-body.speed).tolist(), body.speed.tolist()


def _nullspace(rows: Array) -> Array:
    """Orthonormal columns that span the motions leaving these rows at rest. Nothing leaks."""
    identity = _identity(rows.shape[1])
    if not rows.size:
        return identity
    factors, _, reflectors, _, _ = _lapack().dgeqp3(rows.T)
    diagonal = factors.diagonal().tolist()  # pivoting sorts it by size
    while diagonal and abs(diagonal[-1]) <= RANK_TOLERANCE:
        diagonal.pop()
    rest = identity[:, len(diagonal) :]
    if not rest.size:
        return rest
    return _lapack().dormqr("L", "N", factors[:, : len(reflectors)], reflectors, rest, len(rest))[0]


def _solve(jacobian: Array, rate: Array) -> Array:
    """The pseudo-inverse's answer, fading to zero in directions that are nearly singular."""
    rows, columns = jacobian.shape
    if rows <= 1 or columns <= 1:
        size = math.hypot(*jacobian.ravel().tolist())  # its only singular value
        return rate.dot(jacobian) / max(size, NEAR_SINGULAR) ** 2
    gram = jacobian.dot(jacobian.T) if rows <= columns else jacobian.T.dot(jacobian)
    gram = gram.T  # the same, in LAPACK's order, which saves copies
    # Cholesky succeeds on this just when no singular value needs damping.
    if not _lapack().dpotrf(gram - _identity(len(gram), NEAR_SINGULAR**2), *SCRATCH)[1]:
        if rows <= columns:
            return _lapack().dposv(gram, rate)[1].dot(jacobian)
        return _lapack().dposv(gram, rate.dot(jacobian))[1]
    left, singular, right = np.linalg.svd(jacobian, full_matrices=False)
    return (rate @ left * singular / np.maximum(singular, NEAR_SINGULAR) ** 2) @ right


def _add_within(
    velocities: Floats, joints: list[int], step: Floats, least: Floats, most: Floats
) -> None:
    """Add the largest share of a step that fits the bounds. Scaling keeps its direction."""
    share = 1.0
    for n, joint in enumerate(joints):
        if not least[joint] <= velocities[joint] + step[n] <= most[joint] and abs(step[n]) > STILL:
            room = (most if step[n] > 0 else least)[joint] - velocities[joint]
            share = max(0.0, min(share, room / step[n]))
    for n, joint in enumerate(joints):
        velocities[joint] += share * step[n]


@cache
def _identity(size: int, scale: float = 1.0) -> Array:
    return scale * np.eye(size, order="F")


@cache
def _lapack() -> Any:
    from scipy.linalg import lapack  # slow to import, and drawing a tree does not need it

    return lapack
