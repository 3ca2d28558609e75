import pytest

from flows.steps import step_types
from tests.support.scenarios import FOLDER, play, read_cases

CASES = {
    f"{path.stem}: {name}": case for path in sorted(FOLDER.rglob("*.yaml")) for name, case in read_cases(path).items()
}


@pytest.mark.parametrize("name", CASES)
def test_scenario(name):
    play(CASES[name])


@pytest.mark.parametrize("type", step_types())
def test_every_step_type_has_a_scenario(type):
    assert any(name.startswith(f"{type}: ") for name in CASES), f"Write tests/scenarios/{type}.yaml."


@pytest.mark.parametrize(
    "wrong",
    [{"said": ["Hello"]}, {"said": []}, {"variables": {"sure": 1}}, {"variables": {"other": None}}, {"sayd": []}],
)
def test_a_wrong_expectation_fails(wrong):
    case = {"steps": {"hi": {"type": "message", "text": "Hello!"}}, "variables": {"sure": True}}
    with pytest.raises(AssertionError):
        play(case | {"script": [wrong]})
