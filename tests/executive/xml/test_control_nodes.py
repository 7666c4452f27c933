"""What the traces do not cover: time, keys, py_trees' dialect and the robot."""

import pytest
from py_trees.blackboard import Blackboard

from executive import run

STAGGERED = "".join(f'<Scripted statuses="{letters}"/>' for letters in ("S", "RS", "RRS"))
FAILING = '<Scripted statuses="F"/>'


@pytest.mark.parametrize(
    ("attributes", "statuses"),
    [
        ('success_count="2"', "RS"),
        ('success_count="-1"', "RRS"),
        ('success_count="-2"', "RS"),
        ("", "RRS"),
        ('policy="success_on_one"', "S"),
        ('policy="Success_On_All"', "RRS"),
    ],
)
def test_a_parallel_keeps_its_thresholds(load, play, attributes, statuses):
    assert play(load(f"<Parallel {attributes}>{STAGGERED}</Parallel>")) == statuses


def test_a_misspelt_policy_is_refused_with_the_valid_ones(refusal):
    message = refusal(f'\n<Parallel policy="success_on_al">{STAGGERED}</Parallel>')
    assert message.startswith("t.xml:2: ")
    assert "success_on_all" in message
    assert "success_on_one" in message


def test_attempts_are_read_when_the_node_ticks(load, play, log):
    root = load(f'<RetryUntilSuccessful num_attempts="{{tries}}">{FAILING}</RetryUntilSuccessful>')
    for tries in (3, "2"):
        Blackboard.set("tries", tries)
        log.ticked.clear()
        assert play(root).endswith("F")
        assert len(log.ticked) == int(tries)


@pytest.mark.parametrize(
    ("body", "statuses"),
    [
        ('<Sleep msec="300"/>', "RRRS"),
        ('<Sleep msec="0"/>', "S"),
        ('<Delay delay_msec="200"><Scripted statuses="RF"/></Delay>', "RRRF"),
        ('<Timeout msec="250"><Scripted statuses="R"/></Timeout>', "RRRF"),
        ('<Timeout msec="250"><Sleep msec="200"/></Timeout>', "RRS"),
        ('<Timeout msec="0"><Sleep msec="400"/></Timeout>', "RRRRS"),
        (
            '<Repeat num_cycles="2"><Delay delay_msec="200"><AlwaysSuccess/></Delay></Repeat>',
            "RRRRS",
        ),
        # py_trees' dialect
        ('<Timeout duration="0.15"><Scripted statuses="R"/></Timeout>', "RRF"),
        ('<Retry num_failures="2"><Scripted statuses="RF"/></Retry>', "RRRF"),
        ('<Repeat num_success="2"><Scripted statuses="RS"/></Repeat>', "RRRS"),
        ('<Sequence memory="false"><Scripted statuses="SF"/><Sleep msec="900"/></Sequence>', "RF"),
        ('<Selector memory="True"><Scripted statuses="FS"/><Sleep msec="200"/></Selector>', "RRS"),
        ('<RunningIsFailure><Scripted statuses="R"/></RunningIsFailure>', "F"),
        ('<Condition status="failure"><Scripted statuses="SRF"/></Condition>', "RRS"),
        (f'<OneShot policy="on_completion">{FAILING}</OneShot>', "F"),
    ],
)
def test_statuses(load, play, body, statuses):
    assert play(load(body)) == statuses


@pytest.mark.parametrize(
    ("question", "model", "statuses"),
    [
        ('<Condition ID="Scripted" statuses="SSF"/>', "", "RRF"),
        ('<Scripted statuses="SSF"/>', '<Condition ID="Scripted"/>', "RRF"),
        ('<Inverter><Scripted statuses="FFS"/></Inverter>', "", "RRF"),
        ('<Scripted statuses="SSF"/>', "", "RRRRS"),
    ],
)
def test_while_do_else_asks_a_condition_again_and_an_action_once(
    load, play, question, model, statuses
):
    tree = f'<BehaviorTree><WhileDoElse>{question}<Sleep msec="400"/></WhileDoElse></BehaviorTree>'
    assert play(load(f"<root>{tree}<TreeNodesModel>{model}</TreeNodesModel></root>")) == statuses


def test_a_retried_if_asks_a_quick_question_again(load, play):
    branch = '<IfThenElse><Scripted statuses="FS"/><AlwaysSuccess/></IfThenElse>'
    assert play(load(f'<Retry num_attempts="3">{branch}</Retry>')) == "RS"


def test_setup_makes_a_sequence_with_memory_start_over(load, play, log):
    root = load(f'<SequenceWithMemory><Read number="1"/>{FAILING}</SequenceWithMemory>')
    play(root), play(root)
    assert log.read == [1]
    root.setup_with_descendants()
    play(root)
    assert log.read == [1, 1]


def test_durations_are_robot_time(load):
    late = '<Timeout msec="2000"><Sleep msec="9000"/></Timeout>'
    load(f'<Sequence><Sleep msec="3000"/>{late}</Sequence>')
    result = run("t.xml")
    assert (result.status, result.reason) == ("FAILURE", "timed out after 2 s")
    assert result.sim_seconds == pytest.approx(5.0, abs=0.15)
