import pytest
from pydantic import ValidationError

from flows.definition.functions import Function


def rule(written):
    return Function(name="pay", requires_approval=written).requires_approval


@pytest.mark.parametrize("written", [True, 1, "true", "TRUE", "yes", "Yes", "on", " always "])
def test_words_for_always(written):
    assert rule(written) is True


@pytest.mark.parametrize("written", [False, 0, None, "false", "No", "off", "never"])
def test_words_for_never(written):
    assert rule(written) is False


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("args.amount >", "well-formed"),
        ("{{ args.amount }} > 1", "without {{ }}"),
        ({"when": "x"}, "write true, false"),
    ],
)
def test_a_rule_that_cannot_be_read_has_one_cause(written, cause):
    with pytest.raises(ValidationError) as raised:
        rule(written)
    (error,) = raised.value.errors()
    assert cause in error["msg"]
