"""Sort the table's objects into containers, as in `--set rules="mug, cup > bin; pen > tray"`."""

from py_trees.composites import Sequence

from executive import Pick, Place, SearchtrackError, WhileFound

RULES = "red_block, bar_oiled > red_bin; blue_block, mallet_waxed > bin"


def create_root(rules: str = RULES, strategy: str = "default") -> Sequence:
    chores = []
    for rule in filter(str.strip, rules.split(";")):
        objects, _, container = map(str.strip, rule.partition(">"))
        if not (objects and container):
            raise SearchtrackError(f'a rule reads "mug, cup > bin", not "{rule.strip()}"')
        steps = [Pick(object=objects, strategy=strategy), Place(into=container)]
        chores.append(WhileFound(f"fill {container}", steps, object=objects))
    return Sequence("tidy", memory=True, children=chores)
