import errno
import os
import shutil

import pytest
from mcap.writer import Writer
from py_trees.behaviours import Success
from py_trees.composites import Sequence
from py_trees.timers import Timer

from controllers.errors import SearchtrackError
from executive import Search
from executive.viewer.events import Ending
from executive.viewer.recorder import Recorder
from executive.viewer.recording import read


@pytest.fixture
def older(grab, tmp_path):
    return shutil.copy(grab.path, tmp_path / "run.mcap")


def test_only_a_recording_is_overwritten(tmp_path):
    (tmp_path / "tree.py").write_text("precious")
    (tmp_path / "link.mcap").symlink_to("tree.py")
    with (tmp_path / "ros.mcap").open("wb") as file:
        writer = Writer(file)
        writer.start("ros2")
        writer.finish()
    for name in ("tree.py", "link.mcap", "ros.mcap"):
        with pytest.raises(SearchtrackError, match="exists and is not a recording"):
            Recorder(tmp_path / name, print)


def test_a_place_that_cannot_be_written_is_refused_at_once(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    causes = {
        "": "not a file",
        "no/a.mcap": "no such folder",
        "pipe": "not a file",
        "a" * 999: "long",
    }
    for name, cause in causes.items():
        with pytest.raises(SearchtrackError, match=cause):
            Recorder(tmp_path / name, print)


def test_a_finished_run_replaces_an_older_recording(watch, older):
    watch(Success("new"), listeners=[Recorder(older, print)])
    assert read(older).nodes[0].name == "new"
    assert list(older.parent.iterdir()) == [older]


def test_input_that_is_bad_from_the_start_touches_nothing(watch, grab, older):
    with pytest.raises(SearchtrackError):
        watch("grab", "no such scene.toml", [Recorder(older, print)])
    assert older.read_bytes() == grab.path.read_bytes()
    assert list(older.parent.iterdir()) == [older]


def test_input_that_turns_out_bad_later_keeps_both(watch, grab, older):
    said, root = [], Sequence("late", True, [Timer("wait", 0.2), Search("gaze", goal="{unset}")])
    with pytest.raises(SearchtrackError, match="unset"):
        watch(root, listeners=[Recorder(older, said.append)])
    assert older.read_bytes() == grab.path.read_bytes()
    ending = read(older.with_name("run.failed.mcap")).latest(Ending)
    assert ending.status == "ERROR" and "unset" in ending.lines[0]
    assert "run.failed.mcap" in said[0]


def test_a_full_disk_keeps_the_older_recording(watch, grab, older, monkeypatch):
    def full(writer, channel, time, *_):
        if time:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(Writer, "add_message", full)
    with pytest.raises(SearchtrackError, match="run.mcap: No space left"):
        watch("grab", listeners=[Recorder(older, print)])
    assert older.read_bytes() == grab.path.read_bytes()


def test_ctrl_c_in_the_middle_of_a_record_leaves_a_file_that_opens(watch, tmp_path, monkeypatch):
    listener, add = Recorder(tmp_path / "run.mcap", print), Writer.add_message

    def torn(writer, channel, time, *rest):
        if time > 0.5e9:
            listener._file.write(b"\x05\x40\0\0\0\0\0\0\0half")
            raise KeyboardInterrupt
        add(writer, channel, time, *rest)

    monkeypatch.setattr(Writer, "add_message", torn)
    with pytest.raises(KeyboardInterrupt):
        watch("grab", listeners=[listener])
    assert read(tmp_path / "run.mcap").ticks[-1].time == pytest.approx(0.5)
