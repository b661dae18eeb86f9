import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nosce.selfmodel import Claim, Tally
from support.simulation import simulate

counts = st.integers(0, 300)


@pytest.mark.parametrize("claim", [Claim.CAN, Claim.RELIABLY])
@pytest.mark.parametrize("batch", [1, 8])
def test_at_most_one_claim_in_twenty_is_settled_wrongly_at_any_true_rate(claim, batch):
    for rate in [*np.linspace(0, 1, 21), claim.threshold - 0.001, claim.threshold + 0.001]:
        assert simulate(claim, round(rate, 3), batch, trials=240).wrong <= 0.05


@pytest.mark.parametrize("claim", list(Claim))
@pytest.mark.parametrize("distance", [-0.2, 0.2])
def test_a_rate_well_away_from_the_threshold_is_settled_within_200_trials(claim, distance):
    assert simulate(claim, claim.threshold + distance, batch=8, trials=200).right >= 0.9


@given(counts, counts, counts)
def test_the_interval_holds_the_observed_rate(passes, failures, ungraded):
    tally = Tally(passes, failures, ungraded)
    assert 0 <= tally.low < tally.high <= 1
    if tally.graded:
        assert tally.low <= passes / tally.graded <= tally.high


@given(st.integers(1, 100), counts)
def test_the_lower_end_is_where_the_likelihood_ratio_reaches_twenty(passes, failures):
    low, total = Tally(passes, failures).low, passes + failures
    beta = 1 / ((total + 1) * math.comb(total, passes))
    assert beta / (low**passes * (1 - low) ** failures) == pytest.approx(20, rel=1e-3)


def test_eight_in_a_row_settle_a_claim_and_seven_do_not():
    assert Tally(7).verdict(Claim.CAN) == "open"
    assert Tally(8).verdict(Claim.CAN) == "established"
    assert Tally(8).verdict(Claim.CANNOT) == "refuted"
    assert Tally(8).verdict(Claim.RELIABLY) == "open"
    assert Tally(0, 8).verdict(Claim.CAN) == "refuted"


def test_ungraded_trials_count_against_either_verdict():
    assert Tally(8, 0, 8).verdict(Claim.CAN) == "open"
    assert Tally(0, 8, 8).verdict(Claim.CAN) == "open"
