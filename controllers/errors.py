"""The one exception that bad input raises, and the wording of its suggestions."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import TypeVar

T = TypeVar("T")


class SearchtrackError(Exception):
    """Input that cannot be used. The message names the place and the cause."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """The nearest valid choice as a question or, where none is near, all of them."""
    by_fold = {choice.casefold(): choice for choice in choices}
    if near := get_close_matches(word.casefold(), by_fold, n=1):
        return f'did you mean "{by_fold[near[0]]}"?'
    return f"choose from {', '.join(sorted(by_fold.values()))}" if by_fold else "there are none"


def spelling(word: str, choices: Iterable[str], kind: str) -> str:
    """The choice that `word` names, whatever its letter case and surrounding spaces."""
    choices = list(choices)
    if word in choices:
        return word
    matches = [choice for choice in choices if choice.casefold() == word.strip().casefold()]
    if len(matches) != 1:
        raise SearchtrackError(f'no {kind} "{word:.200}"; {suggest(word, choices)}')
    return matches[0]


def choose(word: str, choices: Mapping[str, T], kind: str) -> T:
    """The entry of `choices` that `word` names."""
    return choices[spelling(word, choices, kind)]
