"""Records and their JSON."""

import json
from pathlib import Path

import pytest

from cudafit.model import codec
from cudafit.model.ledger import Ledger
from cudafit.model.report import Result
from cudafit.model.words import Status

DATA = Path(__file__).with_name("data")
LEDGERS = [json.loads(path.read_text()) for path in sorted(DATA.glob("ledger-*.json"))]
ENTRIES = [
    entry for path in sorted(DATA.glob("report-*.json")) for entry in json.loads(path.read_text())["hosts"].values()
]


@pytest.mark.parametrize(("kind", "stored"), [(Ledger, one) for one in LEDGERS] + [(Result, one) for one in ENTRIES])
def test_every_fixture_survives_a_round_trip_also_with_a_later_releases_fields(kind, stored):
    assert codec.dump(codec.load(kind, stored)) == stored
    later = {**stored, "new": [1], "stacks": [{**stack, "newer": {"a": None}} for stack in stored["stacks"]]}
    assert codec.dump(codec.load(kind, later)) == later


def test_a_field_that_was_absent_is_written_once_it_has_a_value():
    result = codec.load(Result, {"status": "ready"})
    assert codec.dump(result._replace(notes=["a"])) == {"status": "ready", "notes": ["a"]}


def test_a_word_of_a_later_release_is_kept_and_prints_as_itself():
    known, later = (codec.load(Result, {"status": word}).status for word in ("no-gpu", "paused"))
    assert (known is Status.NO_GPU, f"{known} {later}", codec.dump(later)) == (True, "no-gpu paused", "paused")


@pytest.mark.parametrize(
    ("document", "place"),
    [({}, "status"), ({"status": "ready", "notes": [1]}, "notes.0"), ({"status": "ready", "format": True}, "format")],
)
def test_a_document_that_does_not_fit_names_the_place(document, place):
    with pytest.raises(codec.Malformed, match=f"^{place} is missing or malformed"):
        codec.load(Result, document)
