from lxml import html

from executive.viewer import events, panels
from executive.viewer.timeline import Timeline
from executive.viewer.transport import Transport

NASTY = "\"'><script>alert(1)</script>&amp;"


def test_every_text_from_a_run_stays_text():
    timeline, target = Timeline(), events.Target(NASTY, True, [(0, 0)])
    for event in [
        opening := events.Opening(0, NASTY, 0, NASTY, {NASTY: NASTY}),
        events.Outline(0, [events.Node(NASTY, NASTY, -1, False)]),
        events.Layout(0, [], [], []),
        events.Changes(0, [(0, "0", NASTY)]),
        events.Board(0, {NASTY: NASTY}),
        events.Note(0, NASTY, NASTY, NASTY),
        events.Round(0, NASTY, NASTY, NASTY, {NASTY: 1}, 0, 0, {NASTY: 1}, []),
        events.Picture(0, 1, 1, 0.5, b"", [target]),
        events.Poses(0, [], {}, (0, 0, 0, 0, 0, 0, 1), b""),
        events.Ending(0, "ERROR", None, [NASTY]),
    ]:
        timeline(event)
    transport = Transport(timeline, live=False)
    drawn = [panels.banner(transport), *panels.tree(transport, (), ()), panels.provenance(opening)]
    drawn += [
        f(timeline, 0) for f in (panels.camera, panels.planner, panels.account, panels.blackboard)
    ]
    transport.stopped_by = 0
    for panel in map(html.fromstring, [*drawn, panels.banner(transport)]):
        assert NASTY in panel.text_content() and not panel.xpath("//script")


def test_folding_hides_all_that_is_inside(grab):
    def names(folded):
        tree = html.fromstring("".join(panels.tree(Transport(grab.timeline, False), folded, None)))
        return [name.text for name in tree.find_class("name")]

    assert set(names(())) - set(names({1})) == {"Track shape", "Search gaze"}
    assert names({0}) == ["grab"]
