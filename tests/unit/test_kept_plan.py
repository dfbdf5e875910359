"""A kept plan rests on whatever the survey has read."""

import os
import pwd
import re
import time

import pytest

from cudafit.model.ledger import empty_ledger
from cudafit.model.request import Request
from cudafit.model.watched import Watched
from cudafit.state import kept_plan
from cudafit.survey import surroundings
from cudafit.system import files, paths, process
from cudafit.system.reader import disk

USER = pwd.getpwuid(os.geteuid()).pw_name


def relink(top):
    files.link(f"{top}/link", "elsewhere")


CASES = {
    "a file is rewritten": (lambda top: files.read(f"{top}/a.so"), lambda top: os.utime(top / "a.so", (1, 1))),
    "a file that was missing appears": (lambda top: files.read(f"{top}/b"), lambda top: (top / "b").touch()),
    "a file goes": (lambda top: disk.exists(f"{top}/a.so"), lambda top: (top / "a.so").unlink()),
    "a mode changes": (lambda top: disk.stat(f"{top}/a.so"), lambda top: (top / "a.so").chmod(0)),
    "a file grows": (lambda top: disk.getsize(f"{top}/a.so"), lambda top: (top / "a.so").write_text("more")),
    "another file matches": (lambda top: disk.glob(f"{top}/*.so"), lambda top: (top / "b.so").touch()),
    "a directory gets an entry": (lambda top: disk.listdir(str(top)), lambda top: (top / "b").touch()),
    "a link moves": (lambda top: disk.readlink(f"{top}/link"), relink),
    "a link's end moves": (lambda top: disk.realpath(f"{top}/link"), relink),
    "what another account read goes": (
        lambda top: process.as_user(USER, lambda: files.read(f"{top}/a.so")),
        lambda top: (top / "a.so").unlink(),
    ),
}


@pytest.fixture
def top(tmp_path):
    (tmp_path / "host").mkdir()
    (tmp_path / "host/a.so").touch()
    (tmp_path / "host/link").symlink_to("a.so")
    os.utime(tmp_path / "host", (1, 1))
    return tmp_path / "host"


def keep(top, look):
    with disk.noting() as noted:
        look(top)
    path = str(top.with_name("settled.json"))
    files.write_json(path, kept_plan.kept("key", noted.watched(), {"due": False}, began=time.time() + 1))
    return path


@pytest.mark.parametrize("case", CASES)
def test_it_holds_for_its_key_until_something_that_was_read_changes(top, case):
    look, change = CASES[case]
    path = keep(top, look)
    assert (kept_plan.recall(path, "key"), kept_plan.recall(path, "other")) == ({"due": False}, None)
    change(top)
    assert kept_plan.recall(path, "key") is None


def test_it_outlasts_what_happens_inside_a_directory_that_was_only_checked(top):
    path = keep(top, lambda top: disk.isdir(str(top)))
    (top / "b").touch()
    assert kept_plan.recall(path, "key")


def test_it_is_not_kept_where_a_file_changed_during_the_survey(top):
    assert kept_plan.kept("key", Watched([f"{top}/a.so"]), {}, began=time.time() - 60) is None


def test_a_real_survey_notes_the_machine_and_nothing_that_changes_by_itself():
    with disk.noting() as noted:
        surroundings.survey(Request(user=USER), empty_ledger())
    watched = noted.watched()
    assert {"/etc/os-release", "/etc/passwd", "/proc/sys/kernel/random/boot_id", paths.PINS} <= {
        *watched.patterns,
        *watched.ways,
    }
    assert [path for kind in watched for path in kind if re.match(r"/proc/(\d|\[|modules)", path)] == []
