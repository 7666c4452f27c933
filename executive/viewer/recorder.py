"""Writing a recording as the run goes, without ever losing a file that was there before."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path

from mcap.writer import Writer

from controllers.errors import SearchtrackError
from executive.viewer import events
from executive.viewer.recording import FORMAT, NAME, TOPICS, codec, is_recording


class Recorder:
    """A listener. Each tick is on disk before the next starts, so a killed run loses none.

    An older recording steps aside at the first event, and is deleted only at an `Ending` that is
    no error. After an error it has its name back, and `say` is told where the new one is.
    """

    def __init__(self, path: Path, say: Callable[[str], None]) -> None:
        self.path, self._say = path.expanduser(), say
        self._schemas = {kind: _schema(kind) for kind in TOPICS.values()}
        self._older: Path | None = None
        self._writer: Writer | None = None
        self._whole = True  # false while a record is half written, as Ctrl-C may leave one
        _check_writable(self.path)
        self._target = self.path.resolve()
        if self.path.exists() and self.path.stat().st_size and not is_recording(self.path):
            raise SearchtrackError(f"{path}: exists and is not a recording; choose another name")

    def __call__(self, event: events.Event) -> None:
        try:
            if isinstance(event, events.Opening):
                self._open()
            if self._writer and self._whole:
                self._write(self._writer, event)
            if self._writer and isinstance(event, events.Ending):
                self._close(self._writer, event.status == "ERROR")
        except OSError as error:
            self._give_up()
            raise SearchtrackError(f"{self.path}: {error.strerror}") from None

    def _open(self) -> None:
        if self._target.exists():
            self._older = self._target.rename(self._beside("older"))
        self._file = self._target.open("xb")
        # Chunks would be compressed, but would also hold ticks back from the disk.
        writer = self._writer = Writer(self._file, use_chunking=False, enable_data_crcs=True)
        self._whole = False
        writer.start()
        writer.add_metadata(NAME, {"format": str(FORMAT)})
        self._channels = {}
        for topic, kind in TOPICS.items():
            schema = writer.register_schema(
                f"{NAME}.{kind.__name__}", "jsonschema", self._schemas[kind]
            )
            self._channels[kind] = writer.register_channel(topic, "json", schema)
        self._whole = True

    def _write(self, writer: Writer, event: events.Event) -> None:
        kind: type = type(event)
        time = round(event.time * 1e9)
        data = codec(kind).serializer.to_json(event)
        self._whole = False
        writer.add_message(self._channels[kind], time, data, time)
        self._whole = True
        if kind is events.Poses:
            self._file.flush()

    def _close(self, writer: Writer, failed: bool) -> None:
        if self._whole:
            writer.finish()
        self._file.close()
        self._writer = None
        if self._older and failed:
            kept = self._target.rename(self._beside("failed"))
            self._older.rename(self._target)
            self._say(f"{self.path} is as it was; this run's recording is {kept}.")
        elif self._older:
            self._older.unlink()
        self._older = None

    def _give_up(self) -> None:
        if self._writer:
            with suppress(OSError):
                self._file.close()
        if self._older:
            self._older.replace(self._target)
        self._writer = self._older = None

    def _beside(self, word: str) -> Path:
        target = self._target
        names = (target.with_stem(f"{target.stem}.{word}{n if n > 1 else ''}") for n in count(1))
        return next(name for name in names if not os.path.lexists(name))


def _check_writable(path: Path) -> None:
    try:
        target = path.resolve()
        if not target.parent.is_dir():
            raise SearchtrackError(f"{path}: no such folder")
        if target.exists() and not target.is_file():
            raise SearchtrackError(f"{path}: not a file, but a folder or a device")
        if not all(os.access(p, os.W_OK) for p in (target, target.parent) if p.exists()):
            raise SearchtrackError(f"{path}: permission denied")
    except (OSError, RuntimeError) as error:  # such as too long a name, or a loop of links
        raise SearchtrackError(f"{path}: {getattr(error, 'strerror', error)}") from None


@cache
def _schema(kind: type) -> bytes:
    definitions = codec(kind).json_schema()["$defs"]
    return json.dumps(definitions.pop(kind.__name__) | {"$defs": definitions}).encode()
