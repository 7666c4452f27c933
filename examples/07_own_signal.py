"""A signal of your own: the head follows the hand, wherever the arm takes it."""

from dataclasses import dataclass

import numpy as np

from executive import SIGNALS, Measurement, MoveHand, Signal, SubjectTo, Track


@dataclass(frozen=True)
class OwnHand(Signal):
    """The pan and tilt by which the head misses the fingertips."""

    environmental = False
    effector = "head"
    tolerance = 0.01  # rad
    speed = 2.0  # rad/s
    unit = ("°", 57.3)

    def measure(self, senses, reference):
        body, head = senses.body, senses.body.effector("head")
        error = senses.reading.positions[head] - body.head.angles_to(senses.hand_position)
        return Measurement(error, jacobian=np.eye(len(body.joints))[head])


SIGNALS["own hand"] = OwnHand()  # XML trees and learned schemas know a signal by its name


def create_root() -> SubjectTo:
    return SubjectTo("watch the hand", [MoveHand(to=(0.5, -0.3, 0.15)), Track("own hand")])
