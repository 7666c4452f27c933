"""The setups that an evaluation compares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from controllers.errors import SearchtrackError

MOST_VARIANTS = 100


@dataclass(frozen=True, eq=False)
class Variant:
    label: str
    setup: dict[str, Any]  # the keywords of `executive.episode.Setup`

    def __str__(self) -> str:
        return self.label

    def command(self, seed: int) -> str | None:
        """The shell command that shows an episode again. A scene made in Python has none."""
        from executive.episode import Setup
        from executive.viewer.repeat import command

        if not isinstance(self.setup["scene"], Path | str | None):
            return None
        return f"{command(Setup(**self.setup), seed)} --view"


def expand(
    trees: Sequence[Path | str], vary: Mapping[str, Sequence[Any]], shared: Mapping[str, Any]
) -> list[Variant]:
    """Every tree with every combination of the values to vary."""
    if not all(isinstance(tree, Path | str) for tree in trees):
        raise SearchtrackError("each episode builds its tree anew, so give a tree's file or name")
    for key, values in vary.items():
        if isinstance(values, str) or not isinstance(values, Sequence):
            raise SearchtrackError(f'vary needs a list of values for "{key}", not {values!r:.40}')
    count = len(trees) * prod(map(len, vary.values()))
    if not 1 <= count <= MOST_VARIANTS:
        raise SearchtrackError(f"there must be from 1 to {MOST_VARIANTS} variants, not {count}")
    variants: dict[str, Variant] = {}
    for tree, *values in product(trees, *vary.values()):
        chosen = dict(zip(vary, values, strict=True))
        words = [str(tree)] if len(trees) > 1 or not chosen else []
        label = " ".join(words + [f"{key}={value}" for key, value in chosen.items()])
        if label in variants:
            raise SearchtrackError(f'"{label}" is given twice')
        parameters = {**(shared["parameters"] or {}), **chosen}
        variants[label] = Variant(label, {**shared, "tree": tree, "parameters": parameters})
    return list(variants.values())
