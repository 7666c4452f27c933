"""searchtrack's public face: tree authors import from here alone."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from controllers.errors import SearchtrackError
    from executive.episode import Result, run
    from executive.evaluation.batch import evaluate
    from executive.loader import load_tree
    from executive.loop import Executive
    from executive.nodes.leaves import Search, Track, state_of
    from executive.nodes.schema import Schema
    from executive.nodes.subject_to import SubjectTo
    from executive.training.context import Context, schema, search, track

# Names are imported when first used, so that `searchtrack --help` does not wait for them.
_HOMES = {
    "controllers.errors": ["SearchtrackError"],
    "executive.episode": ["Result", "run"],
    "executive.evaluation.batch": ["evaluate"],
    "executive.loader": ["load_tree"],
    "executive.loop": ["Executive"],
    "executive.nodes.leaves": ["Search", "Track", "state_of"],
    "executive.nodes.schema": ["Schema"],
    "executive.nodes.subject_to": ["SubjectTo"],
    "executive.training.context": ["Context", "schema", "search", "track"],
}
__all__ = [
    "Context",
    "Executive",
    "Result",
    "Schema",
    "Search",
    "SearchtrackError",
    "SubjectTo",
    "Track",
    "evaluate",
    "load_tree",
    "run",
    "schema",
    "search",
    "state_of",
    "track",
]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'executive' has no attribute {name!r}")
