import json
import random
import re
import shlex
from dataclasses import fields, replace
from pathlib import Path

import pytest
from mcap.reader import make_reader
from mcap.writer import Writer

from controllers.errors import SearchtrackError
from executive.viewer import events, panels, recorder, recording
from executive.viewer.meshes import triangles
from executive.viewer.recorder import Recorder
from executive.viewer.recording import TOPICS, read
from executive.viewer.transport import Transport


def write(path, stream):
    listener = Recorder(path, print)
    for event in stream:
        listener(event)
    return path


@pytest.fixture(scope="module")
def brief(grab):
    """The first ticks of a run and its ending, without the robot's large meshes."""
    cube = {"cube.obj": b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"}
    start = [event for event in grab.events if event.time < 0.2]
    layout = grab.timeline.latest(events.Layout)
    small = replace(layout, meshes=[cube] * len(layout.meshes))
    decision = events.Round(0.2, "p", "a", "why", {"a": 1.0}, -3.0, 0.5, {"b": 1.0}, [(0, 0, 0, 0)])
    return [*(small if event is layout else event for event in start), decision, grab.events[-1]]


def draw(timeline):
    transport = Transport(timeline, live=False)
    for tick in (0, transport.last):
        transport.seek(tick)
        panels.banner(transport), panels.tree(transport, (), None)
        for panel in (panels.camera, panels.planner, panels.account, panels.blackboard):
            panel(timeline, transport.time + 1)


def test_a_recording_reads_back_as_the_events_that_were_heard(grab):
    timeline = read(grab.path)
    assert (timeline.ticks, timeline.turns) == (grab.timeline.ticks, grab.timeline.turns)
    for kind in TOPICS.values():
        assert timeline.until(kind, 1e9, 10**6) == grab.timeline.until(kind, 1e9, 10**6)
    opening = timeline.latest(events.Opening)
    assert shlex.split(opening.command) == ["searchtrack", "run", str(grab.tree), "--seed", "3"]
    assert {"searchtrack", "pybullet", "numpy", "python"} <= opening.versions.keys()


def test_any_mcap_reader_can_read_it(grab):
    with grab.path.open("rb") as file:
        messages = list(make_reader(file, validate_crcs=True).iter_messages(topics=["/poses"]))
    schema, _, last = messages[-1]
    assert json.loads(last.data)["joints"] == grab.timeline.ticks[-1].joints
    assert json.loads(schema.data)["required"] == ["time", "joints", "objects", "camera", "packed"]


def test_the_manual_gives_every_field():
    manual = (Path(__file__).parents[3] / "docs/viewer.md").read_text("utf-8")
    for topic, kind in TOPICS.items():
        row = re.search(rf"^\| `{topic}` .*", manual, re.M)[0]
        assert [f.name for f in fields(kind)[1:] if f"`{f.name}`" not in row] == []


def test_a_file_cut_anywhere_opens_up_to_there(brief, tmp_path):
    data = write(tmp_path / "whole.mcap", brief).read_bytes()
    whole, cut, counts = read(tmp_path / "whole.mcap"), tmp_path / "cut.mcap", []
    for length in range(0, len(data), len(data) // 150):
        cut.write_bytes(data[:length])
        try:
            ticks = read(cut).ticks
        except SearchtrackError as error:
            assert re.search("not a recording|cut short", str(error))
            ticks = []
        assert ticks == whole.ticks[: len(ticks)]
        counts.append(len(ticks))
    assert counts == sorted(counts)
    assert set(counts) == set(range(len(whole.ticks) + 1))


def test_a_changed_byte_is_never_read_as_a_whole_run(brief, tmp_path):
    path, rng = write(tmp_path / "run.mcap", brief), random.Random(0)
    data = path.read_bytes()
    for _ in range(200):
        damaged = bytearray(data)
        damaged[rng.randrange(data.index(b'"goal_met":true'))] ^= rng.randrange(1, 256)
        path.write_bytes(damaged)
        with pytest.raises(SearchtrackError, match="run.mcap: (damaged|not a rec|recorded in)"):
            read(path)


def test_any_value_in_a_message_is_refused_or_drawn(brief, tmp_path, monkeypatch):
    rng, path, refused = random.Random(1), tmp_path / "run.mcap", 0
    odd = [-1, 0, 10**30, 10**400, 1e308, -1e308, "NaN", "Infinity", "", None, [], {}, "<", True]

    def spoil(value):
        if not (value and isinstance(value, dict | list)) or rng.random() < 0.1:
            return rng.choice(odd)
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = spoil(value[key])
        return value

    add = Writer.add_message
    for _ in range(300):
        victim, count = rng.randrange(len(brief)), iter(range(len(brief)))

        def spoilt(writer, channel, time, data, _, victim=victim, count=count):
            if next(count) == victim:
                data = json.dumps(spoil(json.loads(data))).encode()
            add(writer, channel, time, data, time)

        monkeypatch.setattr(Writer, "add_message", spoilt)
        try:
            timeline = read(write(path, brief))
        except SearchtrackError:
            refused += 1
            continue
        draw(timeline)
        if isinstance(brief[victim], events.Layout):
            layout = timeline.latest(events.Layout)
            assert all(triangles(s, layout.meshes) for link in layout.links for s in link.shapes)
    assert 100 < refused < 300


@pytest.mark.parametrize("data", [b"", b"hello", b"\x89MCAP0\r\n", b"\x89MCAP0\r\n" + b"\xff" * 99])
def test_other_files_are_not_recordings(data, tmp_path):
    (tmp_path / "x").write_bytes(data)
    with pytest.raises(SearchtrackError, match="x: not a recording"):
        read(tmp_path / "x")


def test_a_newer_format_says_so(brief, tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "FORMAT", 2)
    with pytest.raises(SearchtrackError, match="recorded in format 2.*upgrade"):
        read(write(tmp_path / "new.mcap", brief))


def test_too_large_a_file_is_refused_unread(brief, tmp_path):
    with write(tmp_path / "big.mcap", brief).open("ab") as file:
        file.truncate(recording.LARGEST + 1)
    with pytest.raises(SearchtrackError, match="larger than the limit"):
        read(tmp_path / "big.mcap")


def test_a_mesh_in_a_recording_cannot_name_a_file_on_the_disk(tmp_path):
    from PIL import Image

    from executive.viewer.meshes import textured

    Image.new("RGB", (2, 2)).save(picture := tmp_path / "private.png")
    mesh = b"mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 1\nf 1/1 2/2 3/1\n"
    files = {"m.obj": mesh, "m.mtl": f"newmtl a\nmap_Kd {picture}".encode()}
    shape = events.Shape("mesh", (1, 1, 1), (0, 0, 0, 0, 0, 0, 1), (1, 1, 1, 1), 0)
    assert not textured(triangles(shape, [files])[0])
    assert textured(triangles(shape, [files | {str(picture): picture.read_bytes()}])[0])
