"""Feedback signals, by the names that trees and stored schemas use."""

from controllers.cues import ASPECTS, Cue, Motion
from controllers.signals.base import Signal
from controllers.signals.force import GripForce, Load, Support
from controllers.signals.hand import HandPose, HandPosition, Lift, Withdrawal
from controllers.signals.posture import Loosening, Opening, Posture
from controllers.signals.turning import Sides
from controllers.signals.visual import Gaze, ImagePosition, SpatialFeature

CUES: dict[str, Cue] = {"motion": Motion(), **ASPECTS}

SIGNALS: dict[str, Signal] = {
    **{name: ImagePosition(cue) for name, cue in CUES.items()},
    **{f"{name} feature": SpatialFeature(cue) for name, cue in CUES.items()},
    "grip force": GripForce(),
    "load": Load(),
    "support": Support(),
    "sides": Sides(),
    "gaze": Gaze(),
    "hand position": HandPosition(),
    "hand pose": HandPose(),
    "withdrawal": Withdrawal(),
    "lift": Lift(),
    "posture": Posture(),
    "opening": Opening(),
    "release": Loosening(),
}
