import pytest

from flows.services.masking import MASK, mask

SECRET = 'p@ss "wörd"/1'


@pytest.mark.parametrize(
    "spelling",
    [
        SECRET,
        "p%40ss%20%22w%C3%B6rd%22%2F1",
        "p%40ss+%22w%C3%B6rd%22%2F1",
        'p@ss \\"w\\u00f6rd\\"/1',
        'p@ss \\"wörd\\"/1',
        'p@ss \\"w\\u00f6rd\\"\\/1',
    ],
)
def test_hides_each_spelling_at_any_depth(spelling):
    assert mask({spelling: [f"key={spelling}&"]}, [SECRET]) == {MASK: [f"key={MASK}&"]}


def test_hides_the_whole_of_a_secret_that_holds_another():
    assert mask("abcd-efgh", ["abcd", "abcd-efgh"]) == MASK


def test_hides_a_secret_that_came_back_as_a_number():
    assert mask([123456, 12, True, None], ["123456"]) == [MASK, 12, True, None]
