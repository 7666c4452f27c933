"""The paper's example: look at the radio until its grasp is sure enough, then grasp it."""

from executive import TaskGoal


def create_root(strategy: str = "default", epsilon: float | None = None) -> TaskGoal:
    return TaskGoal("radio", goal="grasp", object="radio", strategy=strategy, epsilon=epsilon)
