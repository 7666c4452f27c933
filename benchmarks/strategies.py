"""What each planner strategy spends on looks and failed grasps, with the identity unknown."""

from collections import Counter
from statistics import mean, median

from benchmarks.trials import CATALOGUE, Outcome, Trial, alone, run_all, seeds, tally
from models.strategies import Default

EPSILONS = (-9.6, -9.0, -8.4, -7.0)


def measure(each: int = 5) -> dict:
    variants = {name: {"strategy": name} for name in ("default", "random", "exhaustive")}
    variants["default, without free features"] = {"strategy": Default(free=False)}
    variants |= {f"paper, ε = {e}": {"strategy": "paper", "epsilon": e} for e in EPSILONS}
    trials = [
        Trial(variant, "pick", alone(name), seed, {"object": "", **parameters})
        for variant, parameters in variants.items()
        for block, name in enumerate(CATALOGUE)
        for seed in seeds(each, block)
    ]
    trials += [Trial("radio", "radio", alone("radio"), s, {"strategy": "paper"}) for s in seeds(40)]
    groups = run_all(trials)
    radio = [[decision.choice for decision in o.result.decisions] for o in groups.pop("radio")]
    figures: dict = {
        variant: {
            "goal met": tally(outcomes),
            "s on looks and failed grasps": mean(map(_spent, outcomes)),
            "looks": mean(outcome.result.looks for outcome in outcomes),
        }
        for variant, outcomes in groups.items()
    }
    figures["paper on the radio"] = {
        "first look": dict(Counter(choices[0] for choices in radio)),
        "median rounds before the grasp": median(choices.index("grasp") for choices in radio),
    }
    return figures


def _spent(outcome: Outcome) -> float:
    """From finding the thing until the start of the grasp that held, or else until the end."""
    result = outcome.result
    last = result.decisions[-1].time if result.status == "SUCCESS" else result.sim_seconds
    return last - result.decisions[0].time
