"""A first tree and its scene."""

from pathlib import Path

from controllers.errors import SearchtrackError
from executive.neighbours import PACKAGES

_TREES = {
    ".py": '''"""Put the radio in the bin. `searchtrack nodes` lists what else a tree can do."""

from executive import Pick, Place
from py_trees.composites import Sequence


def create_root(item: str = "radio") -> Sequence:
    return Sequence("put away", memory=True, children=[Pick(object=item), Place(into="bin")])
''',
    ".xml": """<?xml version="1.0" encoding="UTF-8"?>
<!-- Put the radio in the bin. `searchtrack nodes` lists what else a tree can do. -->
<root BTCPP_format="4" main_tree_to_execute="PutAway">
  <BehaviorTree ID="PutAway">
    <Sequence name="put away">
      <Pick object="radio"/>
      <Place into="bin"/>
    </Sequence>
  </BehaviorTree>
</root>
""",
}
_SCENE = """# Metres and degrees. The arm's base is the origin, and x points forward.
robot = "panda"

[objects.radio]
source = "radio"  # a bundled name, or a .urdf, .obj or .stl file
pose = "random"

[objects.bin]
source = "bin"
pose = { x = 0.3, y = -0.4, yaw = 0 }

[goal]  # what the referee looks for when the tree has ended
inside = { radio = "bin" }
"""


def write_starter(name: Path, xml: bool) -> list[Path]:
    """Write the tree and the scene, or neither."""
    if name.name in ("", ".."):
        raise SearchtrackError(f'"{name}" is a folder; give a name for the tree')
    suffix = name.suffix.casefold()
    if suffix not in _TREES:
        suffix = ".xml" if xml else ".py"
        name = name.with_name(name.name + suffix)
    elif xml and suffix != ".xml":
        raise SearchtrackError(f"{name}: with --xml, the name cannot end in {suffix}")
    if suffix == ".py" and name.stem in PACKAGES:
        raise SearchtrackError(
            f'"{name.stem}" is one of searchtrack\'s packages; choose another name'
        )
    written: list[Path] = []
    try:
        name.parent.mkdir(parents=True, exist_ok=True)
        for path, text in ((name, _TREES[suffix]), (name.with_suffix(".toml"), _SCENE)):
            with path.open("x", encoding="utf-8") as file:
                written.append(path)
                file.write(text)
    except OSError as error:
        for path in written:
            path.unlink()
        raise SearchtrackError(
            f"{error.filename or name}: {error.strerror}; nothing was written"
        ) from None
    return written
