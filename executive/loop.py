"""The executive's loop: sense, tick, act."""

import numpy as np
from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.decorators import OneShot

from controllers.geometry import Array, length
from controllers.nullspace import compose
from controllers.robot import ARM, Robot
from executive.blame import blame
from executive.nodes.ports import wire
from executive.runtime import Runtime
from executive.scope import Scope

HARDEST_PUSH = 40.0  # N of contact against which the arm will not move on
SHARPEST_TURN = 1.4  # speed limits by which a joint's velocity may change without a stop between
YIELD = 5e-5  # m/s at which it backs off, for each newton beyond that


class Executive:
    """Ticks a tree on a robot. Every node's `setup` is given `robot` and `runtime`.

    The tree gets a blackboard of its own, which starts as a copy of py_trees' global one, and
    py_trees' `Timeout` and `Timer` follow the robot's clock.
    """

    def __init__(self, root: Behaviour, robot: Robot, seed: int = 0) -> None:
        self.root, self.robot = root, robot
        self.runtime = Runtime(robot, seed)
        senses = self.runtime.senses
        self.scope = Scope(lambda: senses.time)
        self.scope.adopt(root)
        with self.scope.entered():
            try:
                if root.status is not Status.INVALID:
                    root.stop(Status.INVALID)
                wire(root)
                for node in root.iterate():
                    if isinstance(node, OneShot):  # it would answer with an earlier run's result
                        node.final_status = None
                    node.setup(robot=robot, runtime=self.runtime)
            except (Exception, SystemExit) as error:
                raise blame(error) from error

    def tick(self) -> Status:
        """Run one period of robot time. If a node raises, the robot is stopped first."""
        senses = self.runtime.senses
        velocities = np.zeros(len(senses.body.joints))
        try:
            senses.refresh()
            self.runtime.claims.begin()
            with self.scope.entered():
                self.root.tick_once()
            tasks = [c.task for c in self.runtime.claims.settle() if c.task]
            velocities = self._guarded(compose(tasks, senses.reading.positions, senses.body))
        except (Exception, SystemExit) as error:
            raise blame(error) from error
        finally:
            self.robot.move(velocities)
        return self.root.status

    def shutdown(self) -> None:
        """Halt the tree if it is running, and let its nodes release what they hold."""
        with self.scope.entered():
            try:
                if self.root.status is Status.RUNNING:
                    self.root.stop(Status.INVALID)
                    self.robot.move(np.zeros(len(self.robot.body.joints)))
                for node in self.root.iterate():
                    node.shutdown()
            except (Exception, SystemExit) as error:
                raise blame(error) from error

    def _guarded(self, velocities: Array) -> Array:
        senses = self.runtime.senses
        if not (senses.sound and np.isfinite(velocities).all()):
            return np.zeros_like(velocities)
        change = abs(velocities[ARM] - senses.velocities[ARM])
        if (change > SHARPEST_TURN * senses.body.speed[ARM]).any():
            velocities[ARM] = 0.0  # reversing at once would whip the wrist past its speed limit
        contact = senses.reading.contact
        force = length(contact)
        if force > HARDEST_PUSH and contact @ senses.hand[1][:3] @ velocities < 0:
            retreat = contact * (1 - HARDEST_PUSH / force) * YIELD
            velocities[ARM] = np.linalg.pinv(senses.hand[1][:, ARM], 1e-2)[:, :3] @ retreat
        return velocities
