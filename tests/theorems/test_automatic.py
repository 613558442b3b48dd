"""The bounds that the search calls on."""

import pytest

from taylorcert.theorems.automatic import facts, positive
from taylorcert.theorems.automatic.region import Region
from taylorcert.theorems.core.theorem import try_on_numbers
from taylorcert.theorems.statements import ProofError, ge, gt, le
from taylorcert.theorems.terms import f, n0, orders_from, x


@pytest.mark.parametrize("first", [3, 4])
def test_every_known_bound_has_a_proof(first):
    region = Region(orders_from(first, 2), [gt(x, 0), ge(x, 1), le(x, 2)])
    known = list(facts.facts_for(region, positive.proof_of_bound))
    steps = [each.proof() for each in known]
    assert [step.statement for step in steps] == [each.statement for each in known]
    try_on_numbers(steps)


def test_a_false_bound_has_none():
    with pytest.raises(ProofError):
        positive.proof_of_bound(gt(f(n0, x), 1).when(gt(x, 0)))
