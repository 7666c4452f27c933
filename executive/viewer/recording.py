"""The recording's format, an MCAP file of events, and its reading. See docs/viewer.md."""

import os
import struct
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO, get_args

from mcap import records
from mcap.exceptions import McapError
from mcap.stream_reader import CRCValidationError, StreamReader
from mcap.writer import MCAP0_MAGIC
from pydantic import ConfigDict, TypeAdapter, ValidationError

from controllers.errors import SearchtrackError
from executive.viewer import events
from executive.viewer.timeline import Timeline

NAME, FORMAT = "searchtrack", 1  # the metadata record that opens a recording, and its "format"
LARGEST = 2**30  # bytes
TOPICS: dict[str, type] = {f"/{kind.__name__.lower()}": kind for kind in get_args(events.Event)}
_MALFORMED = (McapError, ValueError, struct.error, OverflowError)


@cache
def codec(kind: Any) -> TypeAdapter[Any]:
    # A dataclass takes no configuration from its adapter, but does from a type that encloses it.
    config = ConfigDict(
        ser_json_bytes="base64", val_json_bytes="base64", ser_json_inf_nan="strings"
    )
    return TypeAdapter(kind | None, config=config)


def is_recording(path: Path) -> bool:
    """Whether a file starts as a recording of any format does."""
    with _open(path) as file:
        return _format(_records(file)) is not None


def read(path: Path) -> Timeline:
    """A recording, or as much as there is of one that was cut short, which has no `Ending`."""
    with _open(path) as file:
        stream, size = _records(file), os.fstat(file.fileno()).st_size
        version = _format(stream)
        if version is None:
            raise SearchtrackError(f"{path}: not a recording; `searchtrack run --record` makes one")
        if version != str(FORMAT):
            raise SearchtrackError(
                f"{path}: recorded in format {events.one_line(version, 20)}, and this searchtrack "
                f"reads format {FORMAT}; upgrade searchtrack"
            )
        if size > LARGEST:
            raise SearchtrackError(f"{path}: larger than the limit of {LARGEST >> 20} MB")
        timeline, place = Timeline(), file.tell()
        try:
            for event in _events(stream):
                timeline(event)
                place = file.tell()
        except _MALFORMED as error:
            if not _cut_short(file, size):
                raise SearchtrackError(f"{path}: damaged{_fault(error, place)}") from None
    opening = timeline.latest(events.Opening)
    if not (opening and timeline.nodes and timeline.ticks):
        raise SearchtrackError(f"{path}: cut short before the run's first tick")
    return timeline


def _open(path: Path) -> BinaryIO:
    if path.exists() and not path.is_file():  # opening a pipe would wait for ever
        raise SearchtrackError(f"{path}: not a file")
    try:
        return path.open("rb")
    except OSError as error:
        raise SearchtrackError(f"{path}: {error.strerror}") from None


def _records(file: BinaryIO) -> Iterator[records.McapRecord]:
    return StreamReader(
        file, emit_chunks=True, validate_crcs=True, record_size_limit=LARGEST
    ).records


def _format(stream: Iterator[records.McapRecord]) -> str | None:
    try:
        _header, first = next(stream), next(stream)
    except (StopIteration, *_MALFORMED):
        return None
    if isinstance(first, records.Metadata) and first.name == NAME:
        return first.metadata.get("format")
    return None


def _events(stream: Iterator[records.McapRecord]) -> Iterator[events.Event]:
    topics: dict[int, str] = {}
    for record in stream:
        if isinstance(record, records.Channel):
            topics[record.id] = record.topic
        elif isinstance(record, records.Chunk):
            raise ValueError("another program has rewritten it in chunks")
        elif isinstance(record, records.Message):
            kind = TOPICS.get(topics.get(record.channel_id, ""))
            if not (event := kind and codec(kind).validate_json(record.data)):
                raise ValueError("a message is of no known kind")
            yield event


def _cut_short(file: BinaryIO, size: int) -> bool:
    """Whether reading stopped at the end of a file that was never closed."""
    at_end = file.tell() == size
    file.seek(size - len(MCAP0_MAGIC))
    return at_end and file.read() != MCAP0_MAGIC


def _fault(error: Exception, place: int) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        cause = ": ".join(filter(None, (".".join(map(str, first["loc"])), first["msg"])))
    elif isinstance(error, CRCValidationError):
        return ": its checksum is wrong"
    else:
        cause = str(error) if type(error) is ValueError else "a record is malformed"
    return f" after byte {place}: {events.one_line(cause)}"
