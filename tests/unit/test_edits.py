"""cudafit's part in files of the admin's."""

import json

import pytest

from cudafit.model.findings import Fault
from cudafit.system import files, paths, shared_files


@pytest.mark.parametrize(
    "before", ["", " \n", "{}", '\ufeff{\r\n\t"debug": true\r\n}', '{"runtimes": {"a": {"path": "é"}}}']
)
def test_dockers_settings_come_back_to_the_byte(before):
    after = shared_files.with_runtime(before)
    assert json.loads(after)["runtimes"]["nvidia"]["path"] == "nvidia-container-runtime"
    assert (shared_files.with_runtime(after), shared_files.undone(paths.DOCKER, after, before)) == (after, before)


def test_what_the_admin_has_added_since_stays():
    since = json.dumps({**json.loads(shared_files.with_runtime("{}")), "debug": True})
    assert json.loads(shared_files.undone(paths.DOCKER, since, "{}")) == {"debug": True}


def test_the_admins_own_runtime_is_left_alone():
    theirs = '{"runtimes": {"nvidia": {"path": "/opt/theirs"}}}'
    assert shared_files.with_runtime(theirs) == shared_files.undone(paths.DOCKER, theirs, "{}") == theirs


@pytest.mark.parametrize("text", ["{,}", "[]", '{"runtimes": ["a"]}'])
def test_damaged_settings_are_refused(text):
    with pytest.raises(Fault, match=r"daemon\.json"):
        shared_files.with_runtime(text)


@pytest.mark.parametrize("before", ["", "theirs-0:1-1.*\n", "# no newline at the end"])
def test_locks_come_and_go_beside_the_admins(before):
    first = files.with_block(before, ["a-0:1-1.*"])
    assert shared_files.undone(paths.LOCKS, first, before) == before
    later = first + "later-0:1-1.*\n"
    assert files.with_block(later, ["a-0:1-1.*"]) == later
    moved = files.with_block(later, ["a-0:2-1.*"])
    assert ("a-0:1" in moved, shared_files.undone(paths.LOCKS, moved, before).split()) == (
        False,
        [*before.split(), "later-0:1-1.*"],
    )
