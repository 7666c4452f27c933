"""What a watcher may do to a live run. Each act is told, as the seed cannot repeat it."""

from collections.abc import Callable, Iterator
from functools import partial

from py_trees.behaviour import Behaviour
from py_trees.common import Status

from controllers.errors import SearchtrackError
from sim.scene import Pose
from sim.world import World

FORCED = "forced to fail from the viewer"


class Meddler:
    def __init__(
        self,
        nodes: list[Behaviour],
        world: World,
        tell: Callable[[str, str], None],
        moved: Callable[[], None],
    ) -> None:
        self._nodes, self._world, self._tell, self._moved = nodes, world, tell, moved
        self.doomed: set[int] = set()  # the nodes that will fail when next ticked

    def doom(self, index: int) -> None:
        """Make a node fail when it is next ticked, or take that back."""
        self.doomed ^= {index}
        if index in self.doomed:
            vars(self._nodes[index])["tick"] = partial(self._fail, index)
        else:
            del self._nodes[index].tick

    def move(self, name: str, x: float, y: float) -> None:
        pose = self._world.move(name, Pose(x=x, y=y, yaw=self._world.things[name].yaw))
        if not pose:
            raise SearchtrackError(f"there is no room for {name} there")
        self._tell(name, f"dragged to x = {pose.x:.2f}, y = {pose.y:.2f}")
        self._moved()

    def _fail(self, index: int) -> Iterator[Behaviour]:
        """A tick like any other, in which the node's `update` says FAILURE."""
        self.doom(index)
        node = self._nodes[index]
        if node.status is not Status.RUNNING:
            node.initialise()
        for child in node.children:
            if child.status is not Status.INVALID:
                child.stop(Status.INVALID)
        node.stop(Status.FAILURE)
        node.feedback_message = FORCED
        self._tell(node.name, FORCED)
        yield node
