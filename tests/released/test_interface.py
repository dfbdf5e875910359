"""What a release offered is still offered. Each COMMIT.txt is what interface.py printed for that release."""

import json
from pathlib import Path

import pytest

from cudafit.model.words import Cause, Status
from tests.support.hosts import CHECKOUT

from . import interface

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def today():
    return set(interface.names(CHECKOUT))


@pytest.mark.parametrize("release", sorted(HERE.glob("*.txt")), ids=lambda path: path.stem)
def test_every_variable_role_module_flag_and_field_of_a_release_is_still_there(today, release):
    assert [name for name in release.read_text().splitlines() if name not in today] == []


def test_every_status_and_cause_of_a_release_is_still_there():
    released = json.loads((HERE / "words.json").read_text())
    assert set(released["statuses"]) <= {status.value for status in Status}
    assert set(released["causes"]) <= {cause.value for cause in Cause}
