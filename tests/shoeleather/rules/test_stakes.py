"""Effective stakes, against exact holdings that the bands hide."""

from fractions import Fraction
from itertools import pairwise, permutations
from math import prod

from hypothesis import given, settings
from hypothesis import strategies as st

from shoeleather.records.ownership import Band, Tie
from shoeleather.rules.registers.stakes import stakes_in

PARTIES = "SABCDE"


def owns(holder, company, low=None, high=None, **fields):
    shares = Band(low=low, high=high) if low else None
    fields = {"kind": "owner", "finding_ids": [holder + company]} | fields
    return Tie(id=holder + company, holder=holder, company=company, shares=shares, **fields)


def figures(*ties):
    return {stake.party: stake.shares and str(stake.shares) for stake in stakes_in("S", ties)}


@st.composite
def holdings(draw):
    """Each company's exact holders, who have more than a quarter each and at most the whole. Circles are allowed."""
    exact = {}
    for company in PARTIES:
        left = 100
        for holder in draw(st.lists(st.sampled_from(PARTIES.replace(company, "")), max_size=3, unique=True)):
            if left > 25:
                exact[holder, company] = draw(st.integers(26, left))
                left -= exact[holder, company]
    return exact


def true_stake(party, exact):
    others, total = set(PARTIES) - {"S", party}, Fraction()
    for between in (path for size in range(len(others) + 1) for path in permutations(others, size)):
        steps = list(pairwise([party, *between, "S"]))
        if all(step in exact for step in steps):
            total += 100 * prod(Fraction(exact[step], 100) for step in steps)
    return total


@settings(derandomize=True, max_examples=60, deadline=None)
@given(holdings(), st.randoms(use_true_random=False))
def test_the_range_holds_the_true_stake_in_any_order_of_the_ties(exact, random):
    ties = [owns(*pair, (share - 1) // 25 * 25, (share + 24) // 25 * 25) for pair, share in exact.items()]
    stakes = {stake.party: stake for stake in stakes_in("S", ties)}
    assert set(stakes) == {party for party in PARTIES[1:] if true_stake(party, exact)}
    for party, stake in stakes.items():
        assert 0 < stake.shares.low <= true_stake(party, exact) <= stake.shares.high <= 100
        assert set(stake.finding_ids) == {tie for chain in stake.chains for tie in chain.tie_ids}
    assert figures(*random.sample(ties, len(ties))) == figures(*ties)


def test_chains_are_multiplied_and_added():
    ties = owns("A", "S", 25, 50), owns("B", "S", 25, 50), owns("C", "A", 75, 100), owns("C", "B", 25, 50)
    assert figures(*ties)["C"] == "25% to 75%"


def test_shares_that_are_filed_twice_are_not_added():
    assert figures(owns("A", "S", 75, 100), owns("B", "S", 75, 100), owns("B", "A", 75, 100))["B"] == "75% to 100%"


def test_control_gives_no_figure_and_who_has_left_has_no_stake():
    ties = owns("A", "S"), owns("B", "A", 75, 100), owns("C", "S", 75, 100, is_current=False)
    assert figures(*ties, owns("D", "S", kind="officer")) == {"A": None, "B": None}


def test_a_thicket_of_chains_ends_and_still_reaches_the_top():
    layers = [["S"], *([f"{layer}{side}" for side in "xyz"] for layer in range(12))]
    pairs = pairwise(layers)
    ties = [owns(holder, company, 25, 50) for below, above in pairs for company in below for holder in above]
    assert figures(*ties)["11z"] == "0% to 100%"
