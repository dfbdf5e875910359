"""cudafit's part in files of the admin's."""

import json

import pytest

from cudafit import edits, files, paths
from cudafit.findings import Fault


@pytest.mark.parametrize(
    "before", ["", " \n", "{}", '\ufeff{\r\n\t"debug": true\r\n}', '{"runtimes": {"a": {"path": "é"}}}']
)
def test_dockers_settings_come_back_to_the_byte(before):
    after = edits.with_runtime(before)
    assert json.loads(after)["runtimes"]["nvidia"]["path"] == "nvidia-container-runtime"
    assert (edits.with_runtime(after), edits.undone(paths.DOCKER, after, before)) == (after, before)


def test_what_the_admin_has_added_since_stays():
    since = json.dumps({**json.loads(edits.with_runtime("{}")), "debug": True})
    assert json.loads(edits.undone(paths.DOCKER, since, "{}")) == {"debug": True}


def test_the_admins_own_runtime_is_left_alone():
    theirs = '{"runtimes": {"nvidia": {"path": "/opt/theirs"}}}'
    assert edits.with_runtime(theirs) == edits.undone(paths.DOCKER, theirs, "{}") == theirs


@pytest.mark.parametrize("text", ["{,}", "[]", '{"runtimes": ["a"]}'])
def test_damaged_settings_are_refused(text):
    with pytest.raises(Fault, match=r"daemon\.json"):
        edits.with_runtime(text)


@pytest.mark.parametrize("before", ["", "theirs-0:1-1.*\n", "# no newline at the end"])
def test_locks_come_and_go_beside_the_admins(before):
    first = files.with_block(before, ["a-0:1-1.*"])
    assert edits.undone(paths.LOCKS, first, before) == before
    later = first + "later-0:1-1.*\n"
    assert files.with_block(later, ["a-0:1-1.*"]) == later
    moved = files.with_block(later, ["a-0:2-1.*"])
    assert ("a-0:1" in moved, edits.undone(paths.LOCKS, moved, before).split()) == (
        False,
        [*before.split(), "later-0:1-1.*"],
    )
