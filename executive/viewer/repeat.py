"""The command that repeats an episode."""

import shlex

from executive.defaults import TIME_LIMIT
from executive.episode import Setup


def command(setup: Setup, seed: int) -> str:
    given = [("--scene", setup.scene), ("--models", setup.models), ("--main", setup.main)]
    given += [("--nodes", path) for path in setup.nodes]
    given += [("--set", _setting(key, value)) for key, value in (setup.parameters or {}).items()]
    if setup.time_limit != TIME_LIMIT:
        given.append(("--time-limit", str(setup.time_limit)))
    words = [str(word) for pair in given if pair[1] is not None for word in pair]
    tree = f"./{setup.tree}" if str(setup.tree).startswith("-") else str(setup.tree)
    return shlex.join(["searchtrack", "run", tree, *words, "--seed", str(seed)])


def _setting(key: str, value: object) -> str:
    return f"{key}={';'.join(map(str, value)) if isinstance(value, list | tuple) else value}"
