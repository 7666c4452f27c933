"""searchtrack's public face: tree authors import from here alone."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from controllers.errors import SearchtrackError as SearchtrackError
    from controllers.features import Feature as Feature
    from controllers.frame import Frame as Frame
    from controllers.head import Head as Head
    from controllers.potentials import POTENTIALS as POTENTIALS
    from controllers.potentials import Potential as Potential
    from controllers.robot import Body as Body
    from controllers.robot import Gripper as Gripper
    from controllers.robot import Reading as Reading
    from controllers.robot import Robot as Robot
    from controllers.signals import SIGNALS as SIGNALS
    from controllers.signals.base import Absent as Absent
    from controllers.signals.base import Measurement as Measurement
    from controllers.signals.base import Signal as Signal
    from executive.authoring.check import check as check
    from executive.episode import Result as Result
    from executive.episode import run as run
    from executive.evaluation.batch import evaluate as evaluate
    from executive.loader import load_tree as load_tree
    from executive.loop import Executive as Executive
    from executive.nodes.conditions import Holding as Holding
    from executive.nodes.conditions import Sees as Sees
    from executive.nodes.leaves import Search as Search
    from executive.nodes.leaves import Track as Track
    from executive.nodes.leaves import state_of as state_of
    from executive.nodes.motions import GoHome as GoHome
    from executive.nodes.motions import LookAt as LookAt
    from executive.nodes.motions import MoveHand as MoveHand
    from executive.nodes.motions import Release as Release
    from executive.nodes.motions import Wait as Wait
    from executive.nodes.objects import Find as Find
    from executive.nodes.objects import Pick as Pick
    from executive.nodes.objects import Recognise as Recognise
    from executive.nodes.objects import WhileFound as WhileFound
    from executive.nodes.place import Place as Place
    from executive.nodes.ports import Ported as Ported
    from executive.nodes.schema import Schema as Schema
    from executive.nodes.subject_to import SubjectTo as SubjectTo
    from executive.nodes.task_goal import TaskGoal as TaskGoal
    from executive.training.context import Context as Context
    from executive.training.context import schema as schema
    from executive.training.context import search as search
    from executive.training.context import track as track
    from models.belief import Belief as Belief
    from models.information import Outlook as Outlook
    from models.library import Library as Library
    from models.strategies import GOAL as GOAL
    from models.strategies import STRATEGIES as STRATEGIES
    from models.strategies import Choice as Choice
    from models.strategies import Round as Round
    from models.strategies import Strategy as Strategy
    from sim.scene import Scene as Scene
    from sim.world import World as World

# Names are imported when first used, so that `searchtrack --help` does not wait for them.
_HOMES = {
    "controllers.errors": ["SearchtrackError"],
    "controllers.features": ["Feature"],
    "controllers.frame": ["Frame"],
    "controllers.head": ["Head"],
    "controllers.potentials": ["POTENTIALS", "Potential"],
    "controllers.robot": ["Body", "Gripper", "Reading", "Robot"],
    "controllers.signals": ["SIGNALS"],
    "controllers.signals.base": ["Absent", "Measurement", "Signal"],
    "executive.authoring.check": ["check"],
    "executive.episode": ["Result", "run"],
    "executive.evaluation.batch": ["evaluate"],
    "executive.loader": ["load_tree"],
    "executive.loop": ["Executive"],
    "executive.nodes.conditions": ["Holding", "Sees"],
    "executive.nodes.leaves": ["Search", "Track", "state_of"],
    "executive.nodes.motions": ["GoHome", "LookAt", "MoveHand", "Release", "Wait"],
    "executive.nodes.objects": ["Find", "Pick", "Recognise", "WhileFound"],
    "executive.nodes.place": ["Place"],
    "executive.nodes.ports": ["Ported"],
    "executive.nodes.schema": ["Schema"],
    "executive.nodes.subject_to": ["SubjectTo"],
    "executive.nodes.task_goal": ["TaskGoal"],
    "executive.training.context": ["Context", "schema", "search", "track"],
    "models.belief": ["Belief"],
    "models.information": ["Outlook"],
    "models.library": ["Library"],
    "models.strategies": ["GOAL", "STRATEGIES", "Choice", "Round", "Strategy"],
    "sim.scene": ["Scene"],
    "sim.world": ["World"],
}
__all__ = sorted(name for names in _HOMES.values() for name in names)
NODES = sorted(n for home, names in _HOMES.items() if ".nodes." in home for n in names)


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'executive' has no attribute {name!r}")
