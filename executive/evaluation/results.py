"""What an evaluation finds."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Episode:
    """A run's result without its account, which thousands of episodes have no room for."""

    variant: str
    seed: int
    status: str  # SUCCESS or FAILURE as the tree said, or ERROR if it raised, crashed or hung
    goal_met: bool | None = None  # what the referee said, if it was asked
    reason: str | None = None
    node: str | None = None
    faults: tuple[str, ...] = ()
    sim_seconds: float = 0.0
    cpu_seconds: float = field(default=0.0, compare=False)
    looks: int = 0
    grasp_attempts: int = 0
    recognised: str | None = None

    @property
    def succeeded(self) -> bool:
        """The referee's verdict or, with no goal, the tree's."""
        return self.status == "SUCCESS" if self.goal_met is None else self.goal_met

    @property
    def false_success(self) -> bool:
        return self.status == "SUCCESS" and self.goal_met is False
