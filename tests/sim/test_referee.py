import pytest

from sim.scene import Pose


@pytest.fixture
def judge(world, scene):
    """Drops objects, one after another, from (source, x, y, height), and gives the faults."""

    def faults(goal, **objects):
        text = "".join(f'[objects.{n}]\nsource = "{o[0]}"\n' for n, o in objects.items())
        world.reset(scene(f"{text}[goal]\n{goal}"))
        for number, name in enumerate(objects):
            world.things[name].place(Pose(x=-0.2 + 0.3 * number, y=0.8))
        for name, (_, x, y, height) in objects.items():
            world.things[name].place(Pose(x=x, y=y), height)
            world.hold(0.5)
        world.hold(1)
        return world.referee.faults()

    return faults


BIN = ("bin", 0.55, 0, 0)


@pytest.mark.parametrize(
    ("y", "height", "inside"),
    [(0, 0.02, True), (0.06, 0.02, True), (0.13, 0, False), (0.097, 0.06, False)],
    ids=["middle", "by the wall", "outside the wall", "on the rim"],
)
def test_inside_a_bin(judge, y, height, inside):
    faults = judge('inside = { it = "bin" }', bin=BIN, it=("block", 0.55, y, height))
    assert faults == ([] if inside else ["it is not lying inside bin"])


def test_a_pile_in_a_bin_is_all_inside(world, judge):
    goal = 'inside = { a = "bin", b = "bin", c = "bin" }'
    pile = {
        "a": ("block", 0.55, 0, 0.01),
        "b": ("block", 0.55, 0, 0.06),
        "c": ("block", 0.55, 0, 0.1),
    }
    assert judge(goal, bin=BIN, **pile) == []
    assert world.things["c"].height > 0.08  # above the rim


def test_scanned_objects_piled_in_a_bin_are_inside(judge, ycb):
    names = ["banana", "foam_brick", "lemon", "large_marker"]
    pile = {n: (f"{ycb / n}.urdf", 0.52 + 0.02 * k, 0, 0.06) for k, n in enumerate(names)}
    goal = "inside = { " + ", ".join(f'{name} = "bin"' for name in names) + " }"
    assert judge(goal, bin=BIN, **pile) == []


def test_inside_a_mesh_bowl_but_not_beside_it(judge, bowl, tmp_path):
    bowl.export(tmp_path / "bowl.stl")
    goal, dish = 'inside = { it = "bowl" }', ("bowl.stl", 0.55, 0, 0.01)
    assert judge(goal, bowl=dish, it=("block", 0.55, 0, 0.02)) == []
    assert judge(goal, bin=BIN, bowl=dish, it=("block", 0.55, 0, 0.03)) == []
    assert judge(goal, bowl=dish, it=("block", 0.55, 0.105, 0)) != []


def test_on_top_is_not_inside(judge):
    stack = {"a": ("block", 0.5, 0, 0), "b": ("block", 0.5, 0, 0.06)}
    assert judge('inside = { b = "a" }', **stack) != []


def test_on_holds_through_a_tower_and_only_upwards(judge):
    tower = {name: ("block", 0.5, 0, 0.055 * level) for level, name in enumerate("abc")}
    assert judge('on = { b = "a", c = "b" }', **tower) == []
    assert len(judge('on = { a = "b", b = "c", c = "a" }', **tower)) == 3


def test_at_is_within_three_centimetres(judge):
    assert judge("at = { it = [0.52, 0.1] }", it=("radio", 0.5, 0.1, 0)) == []
    assert judge("at = { it = [0.54, 0.1] }", it=("radio", 0.5, 0.1, 0)) != []


def test_an_object_in_the_air_is_neither_lifted_nor_at_a_spot(world, scene):
    goal = '[goal]\nlifted = "it"\nat = { it = [0.6, 0] }'
    world.reset(scene(f'[objects.it]\nsource = "block"\n{goal}'))
    world.things["it"].place(Pose(x=0.6, y=0), 0.3)
    world.hold(0.1)
    assert world.referee.faults() == [
        "it is not held by the fingers alone",
        "it is not resting at (0.6, 0.0)",
    ]


def test_recognised_compares_the_answer_with_any_text(world, scene):
    referee = world.reset(scene('[goal]\nrecognised = "Unknown"')).referee
    assert referee.faults("unknown") == []
    assert referee.faults("mug") == ['the tree recognised "mug", not "Unknown"']
    assert referee.faults(None) == ['the tree recognised nothing, not "Unknown"']
