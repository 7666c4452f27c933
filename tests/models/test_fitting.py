import cmath
import math

import numpy as np
import pytest

from controllers.features import Feature
from controllers.geometry import wrap
from models.fitting import CAUTION, FEWEST_HITS, View, fit_feature

OFFSET, BIAS, ANGLE, SIZES = 0.04 - 0.02j, 0.012 + 0.003j, 0.3, (0.05, 0.1, 0.03)
NOISE, WOBBLE = 0.004, 0.06


def views(count=400, order=2, found=1.0, outliers=0.0, misfits=0.0, blind=None):
    """A feature with known parameters, seen on a turntable."""
    rng, seen = np.random.default_rng(0), []
    for _ in range(count):
        place, yaw = complex(*rng.uniform(-0.3, 0.3, 2)), rng.uniform(-math.pi, math.pi)
        slant = cmath.rect(rng.uniform(0.5, 1.2), rng.uniform(2, 4))
        spot = place + cmath.rect(1, yaw) * OFFSET + BIAS * slant
        spot += complex(*rng.normal(0, NOISE, 2))
        turn = 2 * math.pi * (rng.integers(order) / order if order else rng.random())
        if rng.random() < outliers:
            spot += cmath.rect(rng.uniform(0.05, 0.1), rng.uniform(0, 7))
        z, scale, breadth = rng.normal(SIZES, 0.003) * (1 + (rng.random() < misfits))
        theta = wrap(yaw + ANGLE + turn + rng.normal(0, WOBBLE), math.pi)
        hidden = blind is not None and math.cos(cmath.phase(slant) - yaw - blind) > 0.7
        hit = rng.random() < found and not hidden
        feature = Feature(spot.real, spot.imag, z, theta, scale, breadth) if hit else None
        seen.append(View(place, yaw, slant, {"red": feature}, np.empty((0, 3))))
    return seen


@pytest.mark.parametrize("order", [0, 2, 4])
@pytest.mark.parametrize("amiss", [0.0, 0.15])
def test_known_parameters_are_recovered(order, amiss):
    fit = fit_feature("red", views(order=order, found=0.8, outliers=amiss, misfits=amiss))
    assert fit.detection == pytest.approx(0.8, abs=0.05)
    assert complex(*fit.offset) == pytest.approx(OFFSET, abs=0.001)
    assert complex(*fit.view_bias) == pytest.approx(BIAS, abs=0.001)
    assert fit.deviation == pytest.approx(CAUTION * NOISE, rel=0.12)
    assert (fit.outliers, fit.misfits) == pytest.approx((amiss, amiss), abs=0.05)
    assert fit.sizes == pytest.approx(SIZES, abs=0.0015)
    assert fit.size_deviations == pytest.approx([CAUTION * 0.003] * 3, rel=0.2)
    assert (fit.symmetry, fit.blind_side) == (order, (0, 0))
    if order:
        assert fit.angle == pytest.approx(ANGLE, abs=0.015)
        assert fit.angle_deviation == pytest.approx(CAUTION * WOBBLE, rel=0.15)


def test_the_side_from_which_a_feature_is_missed_is_found():
    side = complex(*fit_feature("red", views(blind=2.0)).blind_side)
    assert cmath.phase(side) == pytest.approx(2.0, abs=0.15) and abs(side) > 2


def test_noise_is_not_underestimated_from_few_views():
    many = views(600)
    fits = [fit_feature("red", many[start : start + 12]) for start in range(0, 600, 12)]
    assert np.quantile([fit.deviation for fit in fits], 0.15) > NOISE


def test_a_feature_that_is_seldom_seen_gets_no_place_and_one_never_seen_no_model():
    assert fit_feature("red", views(FEWEST_HITS - 1)).outliers == 1
    assert fit_feature("red", views(20, found=0.0)) is None
