"""Which tick is on show, and when the next is due: play, pause, step, speed and breakpoints."""

from executive.viewer.timeline import Timeline

MOST_ARREARS = 0.2  # s; after a longer delay, the show goes on from there without hurrying


class Transport:
    """A live run is a recording whose next tick is made only when the transport asks for it."""

    def __init__(self, timeline: Timeline, live: bool) -> None:
        self.timeline, self.live = timeline, live
        self.tick, self.speed, self.playing = 0, 1.0, False
        self.breakpoints: set[int] = set()
        self.stopped_by: int | None = None  # the node whose breakpoint paused it
        self._steps = 0  # asked for, and not yet taken
        self._due = 0.0  # wall time at which the tick on show was due

    @property
    def last(self) -> int:
        return len(self.timeline.ticks) - 1

    @property
    def time(self) -> float:
        return self.timeline.ticks[self.tick].time

    def play(self, now: float) -> None:
        self.seek(0 if self.tick == self.last and not self.live else self.tick)
        self.playing, self._due = True, now

    def step(self) -> None:
        steps = self._steps
        self.seek(self.tick)
        self._steps = steps + 1

    def seek(self, tick: int) -> None:
        """Pause at a tick that has happened."""
        self.tick = max(0, min(tick, self.last))
        self.playing, self._steps, self.stopped_by = False, 0, None

    def jump(self, ticks: list[int]) -> None:
        """Go to the next of some ticks, or round to the first."""
        if ticks:
            self.seek(next((tick for tick in ticks if tick > self.tick), ticks[0]))

    def wait(self, now: float) -> float:
        """Seconds until the next tick is due."""
        if self._steps:
            return 0.0
        if not self.playing:
            return float("inf")
        return max(0.0, self._due + self._period() / self.speed - now)

    def advance(self, now: float) -> bool:
        """Go through the ticks that are due. True if the run must make another first."""
        self._due = max(self._due, now - MOST_ARREARS - self._period() / self.speed)
        while not self.wait(now):
            if self.tick == self.last:
                if not self.live:
                    self.seek(self.last)
                return self.live
            self._due += self._period() / self.speed
            self.tick, self._steps = self.tick + 1, max(0, self._steps - 1)
            turns = self.timeline.turns.get(self.tick, ())
            if hits := [node for node, _ in turns if node in self.breakpoints]:
                self.seek(self.tick)
                self.stopped_by = hits[0]
        return False

    def _period(self) -> float:
        ticks = self.timeline.ticks
        return ticks[1].time - ticks[0].time if self.last else 0.0
