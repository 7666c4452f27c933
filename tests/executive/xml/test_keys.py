import pytest
from py_trees.blackboard import Blackboard

from executive import Executive, SearchtrackError, run

READ = '<Read number="{n}"/>'


def put(key, value):
    return f'<SetBlackboard output_key="{key}" value="{value}"/>'


@pytest.mark.parametrize(
    ("call", "inner", "read"),
    [
        ("", READ, -1),
        ('n="{outer}"', READ, 2),
        ('n="7"', READ, 7),
        ('n="{=}"', READ, 1),
        ('_autoremap="true"', READ, 1),
        ('_autoremap="false"', READ, -1),
        ('_autoremap="true" n="{outer}"', READ, 2),
        ('_autoremap="true"', '<Read number="{_private}"/>', -1),
        ('name="v1.0: {a/b}" n="7"', READ, 7),
        ("", '<Read number="{@outer}"/>', 2),
        ('m="{outer}"', '<SubTree ID="Inner" n="{m}"/>', 2),
        ('_autoremap="1"', '<SubTree ID="Inner" _autoremap="1"/>', 1),
    ],
)
def test_what_a_subtree_reads(load, play, log, call, inner, read):
    writes = put("n", 1) + put("{outer}", 2) + put("_private", 3)
    body = f'<Sequence>{writes}<SubTree ID="Sub" {call}/></Sequence>'
    play(load(body, {"Sub": inner, "Inner": READ}))
    assert log.read == [read]


def test_a_subtree_writes_only_through_its_ports(load, play, log):
    calls = '<SubTree ID="Sub" n="{a}"/><SubTree ID="Sub" n="5"/><SubTree ID="Sub"/>'
    body = f'<Sequence>{calls}<Read number="{{a}}"/>{READ}</Sequence>'
    play(load(body, {"Sub": f"<Sequence>{READ}{put('n', 9)}</Sequence>"}))
    assert log.read == [-1, 5, -1, 9, -1]


def test_for_each_walks_a_setting(load, play, log):
    body = f'<ForEach source_key="all" target_key="n">{READ}</ForEach>'
    assert play(load(body, parameters={"all": [4, 5]})) == "RS"
    assert log.read == [4, 5]


def test_a_copy_keeps_its_type(load, play):
    Blackboard.set("a", [1.5])
    play(load(put("b", "{a}")))
    assert Blackboard.get("b") == [1.5]


@pytest.mark.parametrize(
    ("attribute", "model"),
    [('n="4"', ""), ("", '<SubTree ID="Sub"><input_port name="n" default="4"/></SubTree>')],
)
def test_defaults_give_way_to_the_caller(load, play, log, attribute, model):
    text = f"""<root main_tree_to_execute="Main">
      <BehaviorTree ID="Main">
        <Sequence><SubTree ID="Sub"/><SubTree ID="Sub" n="5"/><SubTree ID="Sub" n=""/></Sequence>
      </BehaviorTree>
      <BehaviorTree ID="Sub" {attribute}>{READ}</BehaviorTree>
      <TreeNodesModel>{model}</TreeNodesModel></root>"""
    play(load(text))
    play(load(text, main="Sub", parameters={"n": "6"}))
    assert log.read == [4, 5, 4, 6]


def test_a_fixed_attribute_takes_a_known_key_only(load, refusal):
    body = '<Sequence memory="{keep}"><AlwaysSuccess/></Sequence>'
    assert load(body, parameters={"keep": "false"}).decorated.memory is False
    assert "memory must be known when the tree is loaded" in refusal(body)


def test_a_misspelt_setting_is_refused(refusal):
    assert 'did you mean "pause"?' in refusal('<Sleep msec="{pause}"/>', parameters={"puase": "1"})


def test_entries_belong_to_their_tree(load, log, world, scene):
    body = f"<Sequence>{READ}{put('n', 9)}</Sequence>"
    roots = [load(body, parameters=given) for given in ({"n": "1"}, {"n": 2}, {})]
    robot = world.reset(scene()).robot
    for root in (*roots, roots[0]):
        Executive(root, robot).tick()
    assert log.read == [1, 2, -1, 1]
    assert "/n" not in Blackboard.storage


def test_a_fault_while_running_names_the_line(load):
    load('<Sequence>\n<Sleep name="nap" msec="{pause}"/></Sequence>')
    with pytest.raises(SearchtrackError, match='t.xml:2: node "nap": nothing has written "pause"'):
        run("t.xml")
