"""A planner strategy of your own: keep looking until a look would tell almost nothing."""

from dataclasses import dataclass

from executive import GOAL, Choice, Pick, Round, Strategy


@dataclass(frozen=True)
class Curious(Strategy):
    least: float = 0.1  # nats

    def choose(self, now: Round) -> Choice:
        gains = {look: now.information[look].overall for look in now.looks}
        if gains and gains[best := max(gains, key=gains.get)] > self.least:
            return Choice(best, f"curious about {best}")
        return Choice(GOAL, "curious no more")


def create_root(least: float = 0.1) -> Pick:
    return Pick(object="radio", strategy=Curious(least=least))
