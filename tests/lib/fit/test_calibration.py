"""A few of the hidden flocks of scripts/make-calibration, and its arithmetic."""
import pytest
from calibration import tables
from calibration.flocks import MODELS, fit_hidden
from program import FULL


def fit(truth, value, determined=True):
    return {"truth": {"k": truth},
            "parameters": {"k": {"value": value, "low": value - 1, "high": value + 1,
                                 "determined": determined}}}


def test_coverage_counts_all_fits_and_r_squared_the_determined_ones():
    fits = [fit(truth, truth + 0.5) for truth in range(12)] + [fit(0, 9, determined=False)] * 4
    assert tables.coverage(fits, ["k"]) == 75
    assert tables.r_squared(fits, "k") == pytest.approx(1 - 12 * 0.25 / 143)


@pytest.mark.skipif(not FULL, reason="slow")
def test_the_intervals_of_noisy_tracks_mostly_hold_the_truth():
    """Of 45 intervals at 90 %, fewer than 34 hold it once in a thousand."""
    covered = [tables.coverage([fit_hidden(model, index, True, 1200) for index in range(3)], model.ranges)
               for model in MODELS]
    assert sum(covered) / len(covered) >= 75
