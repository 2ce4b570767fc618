"""A share of a quantity is a product."""

import pytest

import engverify


@pytest.mark.parametrize("share", ["0.3%", "3‰", "3 per mille"])
def test_share_of_a_quantity(share):
    assert engverify.verify(f"{share} of 2000 mm = 6 mm").verdict == "PASS"
    assert engverify.verify(f"{share} of 2000 mm = 60 mm").verdict == "BLOCKED"
