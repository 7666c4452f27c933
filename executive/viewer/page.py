"""The page in the browser, for a live run and for a replay alike.

viser's threads only queue what the user asks for, and send what changed. All else happens on the
thread that calls in here, between ticks, so a slow browser can neither stall a run nor race it.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from html import escape
from pathlib import Path
from queue import Empty, SimpleQueue
from time import monotonic
from typing import TYPE_CHECKING, Any

from controllers.errors import SearchtrackError
from executive.viewer import events, panels
from executive.viewer.server import Server
from executive.viewer.stage import Stage
from executive.viewer.timeline import Timeline, first_folds
from executive.viewer.transport import Transport

if TYPE_CHECKING:
    from executive.viewer.meddling import Meddler

FRAME_TIME = 1 / 30  # s between paintings, at least
PAINTING_SHARE = 0.25  # of the time, at most
ROWS = 50  # of the tree in each piece that is sent; a piece that has not changed is not
FIRST_WAIT = 10.0  # s for which a live run waits for its first browser
RELOAD_WAIT = 3.0  # s for which a pause outlasts the last browser, which may only be reloading
SPEEDS = {f"{speed:g}×": speed for speed in (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0)}
PANELS = {
    "Camera": panels.camera,
    "Planner": panels.planner,
    "Account": panels.account,
    "Blackboard": panels.blackboard,
}


class Page:
    """`announce` is given the address once there is something to see there."""

    def __init__(
        self,
        timeline: Timeline,
        announce: Callable[[str], None],
        port: int | None = None,
        paused: bool = False,
    ) -> None:
        self.timeline, self._announce, self._paused = timeline, announce, paused
        self.server = Server(port)
        self._requests: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._watched: float | None = None  # when a browser was last there
        self._shown: object = None
        self._next_painting, self._slid = -math.inf, 0

    def begin(self, meddler: Meddler | None = None) -> None:
        """Show the first tick. A live run, which has a meddler, waits here until it is to go on."""
        self._meddler, self.transport = meddler, Transport(self.timeline, live=meddler is not None)
        self._folded = first_folds(self.timeline.nodes)
        self._stage = Stage(self.server, self.timeline, self._dropped if meddler else None)
        self._build()
        self._announce(self.server.address)
        deadline = monotonic() + FIRST_WAIT if meddler else math.inf
        while not self._paused and self._watched is None and monotonic() < deadline:
            self._attend()
        if not self._paused:
            self.transport.play(monotonic())
        if meddler:
            self.follow()

    def follow(self) -> None:
        """Serve the user until the live run's next tick is wanted."""
        while not self._attend():
            if not self.transport.playing and self._watched is not None and self._deserted():
                self.transport.breakpoints.clear()
                self.transport.seek(self.transport.last)
                self.transport.play(monotonic())

    def linger(self, for_ever: bool) -> None:
        """Serve a run that is over, until Ctrl-C or else until no browser is left."""
        if self.transport.live:
            self._meddler, self.transport.live = None, False
            self.transport.seek(self.transport.last)
        while for_ever or not self._deserted():
            self._attend()

    def close(self) -> None:
        self.server.close()

    def _deserted(self) -> bool:
        return self._watched is None or monotonic() - self._watched > RELOAD_WAIT

    def _attend(self) -> bool:
        """Wait a little for requests, and move on. True if the run's next tick is wanted."""
        transport = self.transport
        with suppress(Empty):
            self._requests.get(timeout=min(FRAME_TIME, transport.wait(monotonic())))()
            self._shown = None
        now = monotonic()
        if self.server.get_clients():
            self._watched = now
        wanted = transport.advance(now)
        showing = transport.tick, transport.playing, transport.live
        if showing != self._shown and now >= self._next_painting:
            self._paint()
            rest = max(FRAME_TIME, (monotonic() - now) / PAINTING_SHARE)
            self._shown, self._next_painting = showing, now + rest
        return wanted

    def _paint(self) -> None:
        transport, timeline = self.transport, self.timeline
        self._stage.show(transport.tick)
        self._banner.content = panels.banner(transport)
        rows = panels.tree(transport, self._folded, self._meddler.doomed if self._meddler else None)
        for first, handle in self._tree.items():
            handle.content = f'<div class="st tree">{"".join(rows[first : first + ROWS])}</div>'
        for handle, draw in self._panels:
            handle.content = draw(timeline, transport.time)
        self._play.label = "Pause" if transport.playing else "Play"
        self._slider.max = round(max(timeline.ticks[-1].time, 0.01), 2)
        if transport.tick != self._slid:  # or it would snap from under the pointer
            self._slid, self._slider.value = transport.tick, round(transport.time, 2)

    def _build(self) -> None:
        gui, transport, timeline = self.server.gui, self.transport, self.timeline
        opening = timeline.latest(events.Opening)
        assert opening
        gui.configure_theme(show_logo=False, show_share_button=False)
        gui.set_panel_label(f"{opening.tree}, seed {opening.seed}")
        gui.main_panel.dock_left()
        gui.main_panel.set_width(410)
        style, script = (Path(__file__).with_suffix(s).read_text("utf-8") for s in (".css", ".js"))
        # A <script> that is put into a page does not run, but an image's handler does.
        gui.add_html(
            f'<style>{style}</style><img class="st-wire" src="data:," onerror="{escape(script)}">'
        )
        gui.add_text("Wire", "").on_update(self._queued(self._pressed))
        self._banner = gui.add_html("")
        self._play = gui.add_button("Play")
        self._play.on_click(self._queued(lambda _: self._toggle()))
        self._slider: Any = gui.add_slider("Time (s)", 0.0, 0.01, 0.01, 0.0, marks=())
        self._slider.on_update(self._queued(self._slide))
        steps = {"Back": lambda: transport.seek(transport.tick - 1), "Step": transport.step}
        jumps = {
            "Decision": partial(transport.jump, timeline.decisions),
            "Failure": partial(transport.jump, timeline.failures),
        }
        gui.add_button_group("One tick", [*steps]).on_click(
            self._queued(lambda word: steps[word]())
        )
        gui.add_button_group("Next", [*jumps]).on_click(self._queued(lambda word: jumps[word]()))
        speed = gui.add_dropdown("Speed", [*SPEEDS], initial_value="1×")
        speed.on_update(self._queued(lambda word: setattr(transport, "speed", SPEEDS[word])))
        self._tree = {first: gui.add_html("") for first in range(0, len(timeline.nodes), ROWS)}

        side, self._panels = gui.add_panel(), []
        with side.add_tab("What the robot knows"):
            for title, draw in PANELS.items():
                with gui.add_folder(title):
                    self._panels.append((gui.add_html(""), draw))
            with gui.add_folder("To repeat this run", expand_by_default=False):
                gui.add_html(panels.provenance(opening))
        side.dock_right()
        side.set_width(350)

    def _queued(self, action: Callable[[Any], object]) -> Callable[[Any], Any]:
        async def callback(event: Any) -> None:
            if event.client:  # not our own painting
                self._requests.put(partial(action, event.target.value))

        return callback

    def _toggle(self) -> None:
        if self.transport.playing:
            self.transport.seek(self.transport.tick)
        else:
            self.transport.play(monotonic())

    def _slide(self, time: float) -> None:
        self.transport.seek(self.timeline.tick_at(time))
        self._slid = self.transport.tick

    def _pressed(self, words: str) -> None:
        match = re.match(r"(fold|break|fail) (\d{1,9}) ", words)
        if not match or (node := int(match[2])) >= len(self.timeline.nodes):
            return
        if match[1] == "fold":
            self._folded ^= {node}
        elif match[1] == "break":
            self.transport.breakpoints ^= {node}
        elif self._meddler:
            self._meddler.doom(node)

    def _dropped(self, name: str, x: float, y: float) -> None:
        self._requests.put(partial(self._move, name, x, y))

    def _move(self, name: str, x: float, y: float) -> None:
        try:
            if not self._meddler:
                raise SearchtrackError("the run is over")
            self._meddler.move(name, x, y)
            self.transport.tick = self.transport.last
        except SearchtrackError as error:
            for client in self.server.get_clients().values():
                client.add_notification("Not moved", str(error), auto_close_seconds=5)
