"""Making sure, while the hand goes for a thing, that it is still that thing."""

from controllers.geometry import length
from executive.runtime import Runtime
from models.grasping import Plan
from models.instances import Instance

GLANCES = (0.16, 0.06)  # m from the thing's top at which the camera checks on it
FIRM = 0.8  # share of the gripper's force at which the width between the fingers is judged
FELT_LEEWAY = 0.012  # m


class GraspWatch:
    """Called each tick, it gives a reason to break the grasp off, if there is one."""

    def __init__(self, runtime: Runtime, thing: Instance, plan: Plan) -> None:
        self._senses, self._table, self._thing = runtime.senses, runtime.table, thing
        self._felt = plan.hold and plan.hold.felt
        self._top = (plan.grasp.feature.x, plan.grasp.feature.y, thing.blob.feature.z)
        self._glances = list(GLANCES)
        self._gripped = False

    def __call__(self) -> str | None:
        return None if self._gripped else self._look() or self._feel()

    def _look(self) -> str | None:
        hand = self._senses.hand_position
        if hand[2] < self._top[2]:  # from here on, the fingers themselves may move it
            self._glances = []
        if not self._glances or length(hand - self._top) > self._glances[0]:
            return None
        changed = self._senses.vision.has_changed(self._thing.blob)
        if changed is not None:
            self._glances.pop(0)
        if changed:
            self._table.forget(self._thing)
        return "it has moved" if changed else None

    def _feel(self) -> str | None:
        """The tactile affordance: what the fingers close on must be as wide as in training."""
        reading, felt = self._senses.reading, self._felt
        if min(reading.fingertips) < FIRM * self._senses.body.gripper.force:
            return None
        self._gripped = True
        if felt and not felt[0] - FELT_LEEWAY < reading.opening < felt[1] + FELT_LEEWAY:
            return (
                f"the fingers closed on {reading.opening * 1000:.0f} mm, not {felt[0] * 1000:.0f}"
            )
        self._table.take(self._thing, self._senses)
        return None
