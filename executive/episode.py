"""One run of a tree in the simulator, from the scene to the referee's verdict."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from py_trees.behaviour import Behaviour
from py_trees.common import Status

from controllers.errors import SearchtrackError
from executive.defaults import TIME_LIMIT
from executive.loader import find_tree, load_tree
from executive.loop import Executive
from executive.nodes.routine import why_failed
from executive.runtime import Decision, Entry
from executive.scope import Scope

if TYPE_CHECKING:
    from sim.scene import Scene
    from sim.world import World

FINAL_HOLD = 1.0  # s between the root's end and the verdict, in which a poor grasp shows

Observer = Callable[[Executive], None]


@dataclass(frozen=True)
class Result:
    status: str  # SUCCESS or FAILURE: what the tree said
    reason: str | None  # why it failed
    node: str | None  # where it failed
    goal_met: bool | None  # what the referee said; None if the scene has no goal
    faults: list[str]  # how the goal was missed
    seed: int
    sim_seconds: float  # robot time until the root ended
    cpu_seconds: float = field(compare=False)
    looks: int
    grasp_attempts: int
    recognised: str | None  # what the tree took the object to be, if it was asked
    account: list[Entry]
    decisions: list[Decision]

    @property
    def false_success(self) -> bool:
        return self.status == "SUCCESS" and self.goal_met is False


@dataclass(frozen=True)
class Setup:
    """Everything about an episode but its seed."""

    tree: Path | str | Behaviour
    scene: Path | str | Scene | None = None
    models: Path | str | None = None
    parameters: Mapping[str, Any] | None = None
    time_limit: float = TIME_LIMIT
    main: str | None = None
    nodes: Sequence[Path | str] = ()

    def root(self) -> Behaviour:
        if isinstance(self.tree, Behaviour):
            return self.tree
        return load_tree(self.tree, self.models, self.main, self.parameters, self.nodes)

    def read_scene(self) -> Scene:
        """The given scene, else the one beside the tree, else an empty table."""
        from sim.scene import Scene

        if self.scene is not None:
            return self.scene if isinstance(self.scene, Scene) else Scene.read(Path(self.scene))
        if isinstance(self.tree, Behaviour):
            return Scene()
        beside = find_tree(self.tree).with_suffix(".toml")
        return Scene.read(beside) if beside.exists() else Scene()


def run(
    tree: Path | str | Behaviour,
    scene: Path | str | Scene | None = None,
    seed: int = 0,
    models: Path | str | None = None,
    parameters: Mapping[str, Any] | None = None,
    time_limit: float = TIME_LIMIT,
    main: str | None = None,
    nodes: Sequence[Path | str] = (),
    gui: bool = False,
    observer: Observer | None = None,
) -> Result:
    """Run a tree file, a bundled tree or a root in the simulator. `observer` sees every tick."""
    from sim.world import World

    setup = Setup(tree, scene, models, parameters, time_limit, main, nodes)
    with World(gui) as world:
        return play(setup, seed, world, observer)


def play(
    setup: Setup,
    seed: int,
    world: World,
    observer: Observer | None = None,
    ready: Observer | None = None,
) -> Result:
    """Run an episode in a world that may have been used before. `ready` precedes the first tick."""
    if seed < 0 or not setup.time_limit > 0:
        raise SearchtrackError("the seed must not be negative, and the time limit must be positive")
    started = time.process_time()
    building = Scope()
    if isinstance(setup.tree, Behaviour):
        building.adopt(setup.tree)
    with building.entered():
        root = setup.root()
        world.reset(setup.read_scene(), seed)
        executive = Executive(root, world.robot, seed)
    try:
        if ready:
            ready(executive)
        status = Status.RUNNING
        while status is Status.RUNNING and world.robot.time < setup.time_limit:
            status = executive.tick()
            if observer:
                observer(executive)
        seconds, (node, reason) = world.robot.time, _failure(root, setup.time_limit)
    finally:
        executive.shutdown()
    world.hold(FINAL_HOLD)
    faults = world.referee.faults(executive.runtime.recognised)
    return Result(
        status="SUCCESS" if status is Status.SUCCESS else "FAILURE",
        reason=reason,
        node=node,
        goal_met=None if faults is None else not faults,
        faults=faults or [],
        seed=seed,
        sim_seconds=round(seconds, 3),
        cpu_seconds=round(time.process_time() - started, 4),
        looks=executive.runtime.tally["looks"],
        grasp_attempts=executive.runtime.tally["grasp_attempts"],
        recognised=executive.runtime.recognised,
        account=list(executive.runtime.account),
        decisions=list(executive.runtime.decisions),
    )


def _failure(root: Behaviour, time_limit: float) -> tuple[str | None, str | None]:
    """The node that a failure comes from, and its reason."""
    if root.status is Status.SUCCESS:
        return None, None
    if root.status is Status.RUNNING:
        return (root.tip() or root).name, f"still running at the time limit of {time_limit:g} s"
    return why_failed(root)
