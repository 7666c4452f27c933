import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from controllers.errors import SearchtrackError

URDF = """<?xml version="1.0"?>
<robot name="r">
  <link name="a">
    <inertial><mass value="0.1"/></inertial>
    <visual><geometry><box size="0.06 0.04 0.03"/></geometry>
      <material name="m"><color rgba="1 0 0 1"/></material></visual>
    <collision><geometry><box size="0.06 0.04 0.03"/></geometry></collision>
  </link>
  <link name="b">
    <collision><origin xyz="0 0 0.01"/><geometry><sphere radius="0.01"/></geometry></collision>
  </link>
  <joint name="j" type="revolute"><parent link="a"/><child link="b"/>
    <origin xyz="0 0 0.02"/><axis xyz="0 0 1"/><limit lower="0" upper="1" effort="1"/></joint>
</robot>
"""
LOOP = '<joint name="k" type="fixed"><parent link="b"/><child link="a"/></joint></robot>'


@pytest.fixture
def load(world, scene, tmp_path):
    def bounds(text, encoding="utf-8"):
        (tmp_path / "a.urdf").write_text(text, encoding=encoding)
        world.reset(scene('[objects.it]\nsource = "a.urdf"\npose = { x = 0.5, y = 0 }'))
        return world.things["it"].bounds()

    return bounds


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("<?xml", "\n  <?xml"),
        ('version="1.0"', 'version="0.0" '),
        ("<robot ", '<robot xmlns="http://www.ros.org" '),
        ("collision>", "Collision>"),
        ('"revolute"', '" Revolute "'),
        ('<parent link="a"', '<parent link="A"'),
        ("0.06 0.04", " 6e-2\t 0.04"),
        ("<color", '<texture filename=""/><color'),
        ("</robot>", "<gazebo><plugin filename='x.so'/></gazebo></robot>"),
    ],
)
def test_a_urdf_is_the_same_however_it_was_typed(load, old, new):
    assert (load(URDF.replace(old, new)) == load(URDF, "utf-8-sig")).all()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</robot>", "", "a.urdf:15: "),
        ('<mass value="0.1"/>', "<mass/>", 'a.urdf:4: <mass> needs a "value"'),
        ('"0.1"', '"0,1"', 'a.urdf:4: <mass> value should be a number from 0 to 1e+09, not "0,1"'),
        ('"0.1"', '"nan"', "a.urdf:4: <mass> value should be a number"),
        ("0.06 0.04 0.03", "0.06 0.04", "a.urdf:5: <box> size should be 3 numbers"),
        (
            "<mass",
            '<origin xyz="0 40 0"/><mass',
            "a.urdf:3: its <inertial> origin is over 1 m from",
        ),
        ("<sphere", "<cone", "a.urdf:10: <geometry> needs exactly one of box, "),
        ('"revolute"', '"planar"', 'a.urdf:12: no supported joint type "planar"'),
        ('<child link="b"', '<child link="c"', 'a.urdf:12: no link "c"'),
        ('<link name="b"', '<link name="a"', 'a.urdf:9: a second link "a"'),
        ("</robot>", LOOP, 'a.urdf:14: this joint closes a loop through "a"'),
        ("</robot>", '<link name="c"/></robot>', 'no joints connect the links "a" and "c"'),
        ("</robot>", '<link name="c"/>' * 99 + "</robot>", "past the limit of 100 links"),
        ("</robot>", '<x:a xmlns:x="http://ros.org/wiki/xacro"/></robot>', "xacro command"),
        ("collision>", "colision>", "has no <collision> shape"),
    ],
)
def test_a_wrong_urdf_is_refused_with_the_place_and_cause(load, old, new, message):
    with pytest.raises(SearchtrackError, match=re.escape(message)):
        load(URDF.replace(old, new))


def test_an_entity_does_not_read_another_file(load, tmp_path):
    (tmp_path / "more.xml").write_text('<link name="loose"/>')
    doctype = f'<!DOCTYPE robot [<!ENTITY more SYSTEM "{tmp_path}/more.xml">]><robot '
    text = URDF.replace("<robot ", doctype).replace("</robot>", "&more;</robot>")
    assert (load(text) == load(URDF)).all()


PIECES = [match.span() for match in re.finditer(r'<[^<>]*/>| \w+="[^"]*"|-?\d[\d.]*', URDF)]
PIECES += [match.span() for match in re.finditer(r' \w+="[^"]*"|\d[\d.]*', URDF)]
JUNK = ["", "0", "-1", "1e9", "1e-30", "inf", "x", "0 0", "<link/>", "<origin/>"]


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(PIECES), st.sampled_from(JUNK))
def test_a_mangled_urdf_stands_on_the_table_or_is_refused(load, span, junk):
    try:
        low, high = load(URDF[: span[0]] + junk + URDF[span[1] :])
    except SearchtrackError as error:
        assert "a.urdf" in str(error) or "objects.it" in str(error)
    else:
        assert -0.5 < low[2] < high[2] < 1.1
