import re
import subprocess
import sys
from pathlib import Path

from lxml import etree

from executive import SearchtrackError, Track, load_tree
from executive.authoring.check import check
from executive.authoring.registry import node_types
from executive.loader import BUNDLED_TREES
from models.library import BUNDLED
from sim.sources import ASSETS


def assert_problems(problems, *expected):
    """Each is a line's number, or None, and words that its message holds."""
    said = [str(problem) for problem in problems]
    assert len(said) == len(expected), said
    for text, (line, words) in zip(said, expected, strict=True):
        assert words in text
        assert line is None or f":{line}: " in text, text


def test_everything_is_reported_at_once(xml, searchtrack):
    xml(
        '<Trak signal="red" feature="{seen}"/>',
        '<Track signal="red" efector="arm" reference="high"/>',
        '<Track signal="red" feature="{spot}"/>',
        '<Sleep msec="{spot}"/>',
        '<Sleep msec="{spto}" _while="x"/>',
        '<Sleep name="a: b" msec="{seen}"/>',
        '<SubTree ID="S" colour="rde"/>',
        others='<BehaviorTree ID="S"><Track signal="{colour}" effector="{spot}"/></BehaviorTree>\n'
        '<BehaviorTree ID="Unused"><SetBlackboard output_key="spto"/></BehaviorTree>',
    )
    Path("t.toml").write_text('robot = "pand"\n[objects.a]\nsource = "a.urdf"')
    assert_problems(
        check("t.xml"),
        (2, 'did you mean "Track"?'),
        (3, 'did you mean "effector"?'),
        (3, "reference should be a valid number"),
        (5, "written as Feature, but msec is float"),
        (6, "scripts are not supported"),
        (6, 'key "spto" is read but never written; did you mean "spot"?'),
        (7, "warning: py-trees-render misreads the colon"),
        (9, 'key "S/spot" is read but never written; pass it to the SubTree'),
        (9, 'no signal "rde"; did you mean "red"?'),
        (10, "needs its value port"),
        (None, 't.toml: robot: no bundled robot "pand"'),
        (None, 't.toml: objects.a.source: no object file "a.urdf"'),
    )
    done = searchtrack("check", "t.xml", "absent.xml", "grab")
    assert done.status == 2
    assert done.out.endswith("no such tree file\nabsent.xml: 1 problem\ngrab: ok\n")


def test_a_scenes_own_objects_are_read(xml):
    link = '<link name="a"><collision><geometry><mesh filename="gone.stl"/></geometry></collision>'
    Path("a.urdf").write_text(f'<robot name="a">{link}</link></robot>')
    Path("s.toml").write_text('[objects.a]\nsource = "a.urdf"\npose = { x = 3, y = 0 }')
    problems = check(xml("<AlwaysSuccess/>"), scene="s.toml")
    assert_problems(problems, (None, "out of reach"), (None, "gone.stl"))


def test_an_object_needs_a_model(xml):
    xml('<Pick object="raido"/>', '<Pick object="{item}"/>', '<Place into="bin"/>')
    assert_problems(check("t.xml", parameters={"item": "teapot"}), (2, '"radio"?'), (3, "teapot"))


def test_settings_write_keys_and_are_tried(xml):
    xml('<Sleep msec="{t}"/>')
    assert_problems(check("t.xml"), (2, "--set"))
    assert_problems(check("t.xml", parameters={"t": "5"}))
    assert_problems(check("t.xml", parameters={"t": "soon"}), (2, "valid number"))


def test_another_tree_writes_no_key_for_the_main_one(xml):
    unused = '<BehaviorTree ID="U"><SetBlackboard output_key="t" value="1"/></BehaviorTree>'
    assert_problems(check(xml('<Sleep msec="{t}"/>', others=unused)), (2, "never written"))


def test_warnings_do_not_fail(searchtrack):
    Path("n.py").write_text(
        "from py_trees.ports import *\n"
        "class Ok(BehaviourWithPorts): INPUT_PORTS = OUTPUT_PORTS = {}"
    )
    body = "<Parallel>\n<WhileDoElse><Ok/><Ok/></WhileDoElse></Parallel>"
    Path("t.xml").write_text(f"<root><BehaviorTree>{body}</BehaviorTree></root>")
    problems = check("t.xml", nodes=["n.py"])
    assert_problems(problems, (1, "waits for all"), (2, '<Condition ID="Ok"/>'))
    assert searchtrack("check", "t.xml", "--nodes", "n.py").status == 0


def test_a_users_node_needs_its_ports(xml):
    Path("n.py").write_text(
        "from py_trees.ports import *\nclass Say(BehaviourWithPorts):\n"
        "  INPUT_PORTS = {'text': PortInformation(str)}; OUTPUT_PORTS = {}"
    )
    xml('<Say text="hello"/>', "<Say/>", '<Say text="{words}"/>')
    assert_problems(check("t.xml", nodes=["n.py"]), (3, "needs its text"), (4, "never written"))


def test_a_python_tree_has_all_its_problems_listed():
    Path("t.py").write_text(
        """from py_trees.composites import Sequence
from executive import Schema, Search, Track
def create_root():
    return Sequence("a: b", True, [
        Track("rde", feature="{spot}"),
        Schema("search_track", signal="bleu"),
        Search("gaze", goal="{spot}"),
        Search("gaze", goal="{nowhere}"),
    ])"""
    )
    constructor = Track.__init__
    assert_problems(
        check("t.py"), (4, "colon"), (5, '"red"'), (6, '"blue"'), (8, '"nowhere" is read but never')
    )
    assert Track.__init__ is constructor


def test_bundled_trees_are_sound():
    for path in BUNDLED_TREES.glob("[!_]*.py"):
        assert [str(problem) for problem in check(path)] == []


def test_the_simulator_is_not_started():
    code = "import sys; from executive.authoring.check import check; assert not check('grab')\n"
    code += "assert not {'pybullet', 'matplotlib', 'trimesh'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_account_of_other_projects_trees_is_true(foreign):
    """Against a second reading of each file, with another parser."""
    known = {tag.casefold() for tag in node_types()} | {"subtree"}
    for path in foreign:
        said = "\n".join(map(str, check(path)))
        root = etree.parse(path).getroot()
        nodes = root.xpath("BehaviorTree//*")
        long = ("Action", "Condition", "Control", "Decorator")
        for tag in {node.get("ID") if node.tag in long else node.tag for node in nodes}:
            named = f'no node "{tag}"' in said or f"<{tag}> is a script" in said
            assert named == (tag.casefold() not in known), (path, tag)
        assert said.count("_skipIf is a script") >= len(root.xpath("//@_skipIf"))
        for include in root.xpath("include/@path"):
            assert (f'{include}" is missing' in said) != (path.parent / include).exists()
        try:
            load_tree(path)
        except SearchtrackError as error:
            assert str(error).split("\n")[0] in said
        else:
            assert not said


def test_a_robot_without_its_urdf_and_a_cut_model_are_both_found(xml):
    panda = (ASSETS / "robots" / "panda.toml").read_text(encoding="utf-8")
    Path("arm.toml").write_text(re.sub(r"(?m)^urdf = .*", 'urdf = "gone.urdf"', panda), "utf-8")
    Path("t.toml").write_text('robot = "arm.toml"')
    Path("learned/objects").mkdir(parents=True)
    Path("learned/objects/cut.json").write_text("{")
    said = "\n".join(map(str, check(xml("<Pick/>"), models="learned")))
    assert 'arm.toml: no URDF file "gone.urdf"' in said and "cut.json" in said


def test_a_wrong_name_inside_a_schema_is_blamed_on_its_file(xml):
    touch = (BUNDLED / "schemas" / "touch.json").read_text(encoding="utf-8")
    Path("learned/schemas").mkdir(parents=True)
    Path("learned/schemas/touch.json").write_text(touch.replace('"opening"', '"height"'))
    (problem,) = check(xml("<Touch/>"), models="learned")
    assert 'touch.json: elements.close: no search space "height"' in str(problem)
