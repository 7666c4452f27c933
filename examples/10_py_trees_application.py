"""A py_trees application that keeps its own loop, and has a searchtrack tree as one leaf."""

from pathlib import Path

from py_trees.behaviour import Behaviour
from py_trees.behaviours import StatusQueue
from py_trees.common import Status
from py_trees.composites import Selector
from py_trees.trees import BehaviourTree

from executive import Executive, Pick, Scene, World


class RobotTask(Behaviour):
    """Each tick of it is one period of robot time. Interrupted, it stops the robot."""

    def __init__(self, task: Behaviour) -> None:
        super().__init__(task.name)
        self.task = task

    def setup(self, robot, **others) -> None:
        self.executive = Executive(self.task, robot)

    def update(self) -> Status:
        status = self.executive.tick()
        self.feedback_message = self.task.feedback_message
        return status

    def terminate(self, new_status: Status) -> None:
        self.executive.shutdown()


def main() -> None:
    # The application's own branch: after 40 ticks it has something more urgent to do, for 10.
    script = [Status.FAILURE] * 40 + [Status.RUNNING] * 10
    urgent = StatusQueue("urgent", script, eventually=Status.FAILURE)
    tree = BehaviourTree(Selector("application", False, [urgent, RobotTask(Pick(object="radio"))]))
    with World() as world:
        world.reset(Scene.read(Path(__file__).with_suffix(".toml")))
        tree.setup(robot=world.robot)
        while tree.root.status in (Status.INVALID, Status.RUNNING):
            tree.tick()
        print(tree.root.status.name, "with faults", world.referee.faults())


if __name__ == "__main__":
    main()
