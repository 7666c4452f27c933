"""Sort the table's objects into containers, as in `--set rules="mug, cup > bin; pen > tray"`."""

from py_trees.composites import Selector
from py_trees.decorators import Inverter

from executive import Holding, Pick, Place, SearchtrackError, WhileFound

RULES = "red_block, bar_oiled > red_bin; blue_block, mallet_waxed > bin"


def create_root(rules: str = RULES, strategy: str = "default") -> WhileFound:
    wanted, deliveries = [], []
    for rule in [rule.strip() for rule in rules.split(";") if rule.strip()] or [""]:
        objects, _, container = map(str.strip, rule.partition(">"))
        if not (objects and container):
            raise SearchtrackError(f'a rule reads "mug, cup > bin", not "{rule}"')
        elsewhere = Inverter("it goes elsewhere", Holding(object=objects))
        deliveries.append(Selector(f"fill {container}", True, [elsewhere, Place(into=container)]))
        wanted.append(objects)
    everything = ", ".join(wanted)
    pick = Pick("Pick one", object=everything, strategy=strategy)
    return WhileFound("tidy", [pick, *deliveries], object=everything)
