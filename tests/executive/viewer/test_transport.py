import pytest

from executive.viewer.timeline import Timeline
from executive.viewer.transport import Transport


def run_for(transport, seconds):
    transport.play(0.0)
    for step in range(round(seconds * 100) + 1):
        transport.advance(step / 100)


@pytest.mark.parametrize("speed", [0.25, 1, 3])
def test_it_keeps_time(grab, speed):
    transport = Transport(grab.timeline, live=False)
    transport.speed = speed
    run_for(transport, 1.0)
    assert transport.time == pytest.approx(speed, abs=0.04)


def test_it_does_not_hurry_after_a_delay(grab):
    transport = Transport(grab.timeline, live=False)
    transport.play(0.0)
    transport.advance(60.0)
    assert 0 < transport.time < 0.3


def test_a_breakpoint_stops_at_each_change_of_state(grab):
    timeline, transport = grab.timeline, Transport(grab.timeline, live=False)
    node = [node.name for node in timeline.nodes].index("touch")
    transport.breakpoints = {node}
    for before, after in ("X0", "01"):
        run_for(transport, 10)
        assert (transport.stopped_by, transport.playing) == (node, False)
        assert timeline.state(node, transport.time)[0] == after
        assert timeline.state(node, transport.time - 0.01)[0] == before
    run_for(transport, 10)
    assert (transport.tick, transport.playing) == (transport.last, False)


def test_it_jumps_to_a_failure_and_round_again(grab):
    timeline, transport = grab.timeline, Transport(grab.timeline, live=False)
    transport.seek(transport.last)
    transport.jump(timeline.decisions)
    assert transport.tick == transport.last
    transport.jump(timeline.failures)
    assert "-" in [timeline.state(n, transport.time)[0] for n in range(len(timeline.nodes))]


def test_a_live_run_is_asked_for_one_tick_a_step(grab):
    timeline, stream = Timeline(), iter(grab.events)

    def tick():
        known = len(timeline.ticks)
        while len(timeline.ticks) == known:
            timeline(next(stream))

    tick()
    transport = Transport(timeline, live=True)
    assert not transport.advance(5.0)
    transport.step()
    transport.step()
    while transport.advance(5.0):
        tick()
    assert transport.tick == transport.last == 2
    transport.seek(0)
    transport.step()
    assert not transport.advance(5.0) and transport.tick == 1
