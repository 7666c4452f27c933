import numpy as np
import pytest

from models.catalogue import DIFFERENCE, STRANGER, UNSEEN, Catalogue
from models.library import Library
from models.network import network


def test_rows_are_the_rests_then_their_lookalikes_then_a_stranger(toys):
    catalogue = Catalogue(network(toys), lookalike=0.25)
    assert catalogue.prior == pytest.approx(
        [*np.array([0.4, 0.4, 0.1, 0.1]) * (1 - STRANGER), STRANGER]
    )
    assert catalogue.identity.tolist() == [0, 1, 2, 2, 2]
    assert catalogue.rows_of(["whisk"]).tolist() == [False, True, False, False, False]
    assert catalogue.rows_of([]).tolist() == [True, True, False, False, False]


def test_a_column_holds_each_objects_own_parameters(toys):
    red = Catalogue(network(toys)).columns["red"]
    assert red.detection[:2] == pytest.approx([0.7, 0.9])
    assert red.offset[:2] == pytest.approx([0.18 + 0.05j, -0.1 - 0.1j])
    assert red.view_bias[:2] == pytest.approx([0.05 + 0.02j, 0])
    assert red.variance[:2] == pytest.approx(0.07**2)
    assert red.order[:2].tolist() == [1, 2]
    assert red.concentration[:2] == pytest.approx([0, 0.35**-2])
    assert red.sizes[1] == pytest.approx([0.05, 0.13, 0.05])


def test_a_lookalike_may_differ_and_nothing_is_impossible(toys):
    columns = Catalogue(network(toys)).columns
    torch, whisk, like_torch, like_whisk, _ = columns["blue"].detection
    assert UNSEEN == torch < like_torch < like_whisk < whisk
    assert 1 - columns["blue"].outliers[3] == pytest.approx(0.9 * (1 - DIFFERENCE[1]))
    assert all(((c.detection > 0) & (c.detection < 1)).all() for c in columns.values())


def test_places_are_relative_to_the_shape_wherever_the_rests_origin_is():
    library = Library()
    rest, catalogue = library.object("radio").rests[0], library.catalogue()
    row, origin = catalogue.rests.index(("radio", 0)), complex(*rest.features["shape"].offset)
    green, grasp = catalogue.columns["green"].offset[row], catalogue.goal("grasp").offset[row]
    assert green == pytest.approx(complex(*rest.features["green"].offset) - origin)
    assert grasp == pytest.approx(complex(*rest.grasps[0].offset) - origin)
    assert catalogue.prior.sum() == pytest.approx(1)


def test_only_a_known_object_affords_a_modelled_grasp(toys):
    assert Catalogue(network(toys)).goal("grasp").detection.tolist() == [0.5, 0.5, 0, 0, 0]
