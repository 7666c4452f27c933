"""Say which learned object is on the table, or that it is unknown."""

from executive import Recognise


def create_root(strategy: str = "default") -> Recognise:
    return Recognise(identity="{identity}", strategy=strategy)
