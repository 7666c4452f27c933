import errno
import json
import os
import random
import warnings
from pathlib import Path

import numpy as np
import pytest

from controllers.errors import SearchtrackError
from controllers.features import Feature
from executive.nodes.schema import Schema
from models.belief import Belief
from models.information import Outlook
from models.library import BUNDLED, Library
from models.objects import ObjectModel
from models.schema import SchemaModel
from models.storage import write_atomically

FILES = {"schemas/reach_grasp.json": SchemaModel, "objects/radio.json": ObjectModel}
ODD = [None, True, 0, -1, 1, 2, 1e-300, 1e308, 10**400, float("nan"), "", "x", "XX", "touch"]
ODD += ["reach_grasp", "schema", "search", "track", "\ud800", [], [[]], [0], [1, 2], {}, {"": 0}]


def install(folder, name, text):
    write_atomically(path := folder / name, text if isinstance(text, bytes) else text.encode())
    return path


def use(folder, name):
    """As far as a run goes with a file before the robot moves."""
    library = Library(folder)
    if name.startswith("schemas"):
        with library.in_use():
            return Schema("reach_grasp").model
    model, belief = library.object("radio"), Belief.noticed(library.catalogue(), 0.5, -0.5)
    belief = belief.observe("shape", Feature(0.5, 0, 0.046, 0, 0.2, 0.065)).observe("top", None)
    outlook = Outlook(belief, "identity", np.random.default_rng(0))
    assert np.isfinite([outlook.entropy, outlook.information("green").overall]).all()
    return model


@pytest.mark.parametrize(("name", "kind"), FILES.items())
def test_a_model_survives_writing_and_reading(tmp_path, name, kind):
    model = kind.read(BUNDLED / name)
    model.write(tmp_path / name)
    assert kind.read(tmp_path / name) == model
    assert [path.name for path in (tmp_path / name).parent.iterdir()] == [Path(name).name]


@pytest.mark.parametrize(("owner", "call"), [(os, "fsync"), (Path, "replace")])
@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_no_litter(
    tmp_path, monkeypatch, owner, call, fault
):
    def fail(*_):
        raise fault

    path = install(tmp_path, "model.json", "old")
    monkeypatch.setattr(owner, call, fail)
    with pytest.raises((SearchtrackError, KeyboardInterrupt)) as caught:
        write_atomically(path, b"new")
    assert caught.value is fault or str(caught.value) == f"cannot write {path}: No space left"
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_file_in_a_folders_place_is_named(tmp_path):
    with pytest.raises(SearchtrackError, match="cannot make the folder .*schemas"):
        write_atomically(install(tmp_path, "schemas", "") / "mine.json", b"")


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[: len(text) // 2], r"line \d+"),
        (lambda text: "", "line 1"),
        (lambda text: text.replace('"version": ', '"new": 0, "version": 9'), "upgrade searchtrack"),
        (lambda text: text.replace('"version":', '"edition":'), "version: should be the number"),
        (lambda text: text.replace('"searchtrack ', '"other ', 1), 'its format is "other'),
        (lambda text: "[1, 2]", 'not a "searchtrack'),
        (lambda text: "[" * 100_000, "nested too deeply"),
        (lambda text: b"\x80\x04\x95 a pickle", "not UTF-8"),
    ],
)
def test_a_spoilt_file_gets_one_line_that_names_it(tmp_path, name, spoil, cause):
    path = install(tmp_path, name, spoil((BUNDLED / name).read_text()))
    with pytest.raises(SearchtrackError, match=cause) as caught:
        use(tmp_path, name)
    assert str(caught.value).startswith(str(path)) and "\n" not in str(caught.value)


@pytest.mark.parametrize(("name", "kind"), FILES.items())
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same(tmp_path, name, kind, encoding):
    text = (BUNDLED / name).read_text().replace("\n", "\r\n")
    install(tmp_path, name, text.encode(encoding))
    assert use(tmp_path, name) == kind.read(BUNDLED / name)


def places(data):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places(data[key])


def fuzz(folder, name, seed):
    """Spoils one value or key. True if the file could still be used."""
    rng, data = random.Random(seed), json.loads((BUNDLED / name).read_text())
    if "rests" in data:
        del data["rests"][2:]
    parent, key = rng.choice(list(places(data)))
    if (luck := rng.random()) < 0.7:
        parent[key] = rng.choice(ODD)
    elif luck < 0.85 and isinstance(parent, dict):
        parent[str(rng.choice(ODD))] = parent.pop(key)
    else:
        del parent[key]
    install(folder / str(seed), name, json.dumps(data))
    with warnings.catch_warnings(action="error"):
        try:
            use(folder / str(seed), name)
        except SearchtrackError:
            return False
    return True


@pytest.mark.parametrize(("name", "count"), [*zip(FILES, (300, 120), strict=True)])
def test_a_fuzzed_file_is_used_or_refused_with_a_message(tmp_path, name, count):
    assert 0 < sum(fuzz(tmp_path, name, seed) for seed in range(count)) < count


def test_an_object_of_version_1_opens_whole(tmp_path):
    old = Path(__file__).parents[1] / "data" / "radio_version_1.json"
    install(tmp_path, "objects/radio.json", old.read_bytes())
    rests = use(tmp_path, "objects/radio.json").model_dump(mode="json", exclude_none=True)["rests"]
    assert [rest.pop("fickle_colours") for rest in rests] == [0] * len(rests)
    assert rests == json.loads(old.read_bytes())["rests"]
