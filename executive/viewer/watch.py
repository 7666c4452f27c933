"""An episode as a stream of events."""

from __future__ import annotations

import platform
from collections.abc import Iterable, Sequence
from functools import cache, partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from executive.episode import Result, Setup, play
from executive.loop import Executive
from executive.viewer import events
from executive.viewer.events import Event, Listener, one_line
from executive.viewer.meddling import Meddler
from executive.viewer.repeat import command
from executive.viewer.summary import verdicts
from executive.viewer.tap import MindTap, TreeTap
from executive.viewer.world_tap import WorldTap
from sim.world import World

if TYPE_CHECKING:
    from executive.viewer.page import Page

LIBRARIES = ("searchtrack", "py_trees", "pybullet", "numpy", "scipy")  # that decide a result


class Watch:
    """Plays an episode for listeners. Unless `whole`, they hear only of the tree.

    Whatever stops the run, a stream that has an `Opening` gets an `Ending`.
    """

    def __init__(
        self, world: World, listeners: Sequence[Listener], whole: bool, page: Page | None = None
    ) -> None:
        self._world, self._whole, self._page = world, whole, page
        self._listeners: Sequence[Listener] = [*listeners, page.timeline] if page else listeners
        self._taps: list[TreeTap | MindTap | WorldTap] = []
        self._acts: list[tuple[str, str]] = []
        self._time = 0.0

    def play(self, setup: Setup, seed: int) -> Result:
        name = one_line(getattr(setup.tree, "name", setup.tree))
        self._opening = events.Opening(
            0.0, name, seed, one_line(command(setup, seed), None), _versions()
        )
        try:
            result = play(setup, seed, self._world, self._observe, ready=self._ready)
            self._report(self._taps[1:])  # the tree stays as it ended, and not as it was halted
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt):
                self._end("INTERRUPTED", None, ["Interrupted"])
            else:
                self._end("ERROR", None, [f"Error: {error}"])
            raise
        self._end(result.status, result.goal_met, verdicts(result))
        return result

    def _ready(self, executive: Executive) -> None:
        tree = TreeTap(executive.root)
        self._taps = [tree]
        if self._whole:
            self._taps += [
                MindTap(executive, tree),
                WorldTap(self._world, executive.runtime.senses),
            ]
        self._emit([self._opening, *(event for tap in self._taps for event in tap.start())])
        if self._page:
            self._page.begin(
                Meddler(tree.nodes, self._world, self._tell, partial(self._report, self._taps))
            )

    def _observe(self, executive: Executive) -> None:
        self._report(self._taps)
        if self._page:
            self._page.follow()

    def _tell(self, name: str, act: str) -> None:
        self._acts.append((one_line(name), act))

    def _report(self, taps: Sequence[TreeTap | MindTap | WorldTap]) -> None:
        time = self._time = round(self._world.robot.time, 6)
        acts, self._acts = self._acts, []
        self._emit(events.Note(time, name, "!", act) for name, act in acts)
        for tap in taps:
            self._emit(tap.news(time))

    def _end(self, status: Any, goal_met: bool | None, lines: list[str]) -> None:
        if self._taps:
            self._emit([events.Ending(self._time, status, goal_met, [*map(one_line, lines)])])

    def _emit(self, news: Iterable[Event]) -> None:
        for event in news:
            for listener in self._listeners:
                listener(event)


@cache
def _versions() -> dict[str, str]:
    system = {"python": platform.python_version(), "machine": platform.machine()}
    return {name: version(name) for name in LIBRARIES} | system
