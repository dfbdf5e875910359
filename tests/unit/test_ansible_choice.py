"""Which ansible-core, and which Python, a checkout sets up."""

import sys

import pytest

from scripts.ansible_choice import NEWEST, PYTHONS, choose, python_directory
from tests.support.hosts import CHECKOUT

DEBIAN_12 = ["/usr/bin/python3.11", "/usr/libexec/platform-python"]


def with_venv(checkout, core):
    (checkout / f".venv/lib/python3.12/site-packages/ansible_core-{core}.dist-info").mkdir(parents=True)
    return str(checkout)


@pytest.mark.parametrize(
    ("system_pythons", "core", "python"),
    [
        (["/usr/bin/python3.15"], "2.22", "3.15"),
        (DEBIAN_12, "2.22", "3.15"),
        (["/usr/bin/python3.9"], "2.22", "3.15"),
        (["/usr/bin/python3.8"], "2.19", "3.12"),
        (["/usr/bin/python3.7m"], "2.16", "3.12"),
        (["/usr/bin/python3.8", "/usr/libexec/platform-python3.6"], "2.16", "3.12"),
    ],
)
def test_a_new_checkout_gets_the_newest_ansible_that_manages_its_machine(tmp_path, system_pythons, core, python):
    chosen = choose(str(tmp_path), None, system_pythons)
    assert (chosen.core, chosen.pythons[0], chosen.venv) == (core, python, f"{tmp_path}/.venv")


def test_a_checkout_that_a_release_set_up_keeps_its_ansible(tmp_path):
    checkout = with_venv(tmp_path / "My Code [old]", "2.19.15")
    kept, named = choose(checkout, None, DEBIAN_12), choose(checkout, "2.22", DEBIAN_12)
    assert (kept.core, kept.venv) == ("2.19", checkout + "/.venv")
    assert (named.core, named.venv) == ("2.22", checkout + "/.venv-2.22")


@pytest.mark.parametrize(("named", "venv"), [("2.22", ".venv"), ("2.19", ".venv-2.19"), ("", ".venv")])
def test_a_named_ansible_does_not_replace_the_usual_one(tmp_path, named, venv):
    assert choose(with_venv(tmp_path, "2.22.1"), named, DEBIAN_12).venv == f"{tmp_path}/{venv}"


def test_a_fetched_python_lies_in_the_checkout_unless_its_disk_ignores_letter_case(tmp_path):
    assert python_directory(str(CHECKOUT), "/cache", "3.15") == f"{CHECKOUT}/.venv-python-3.15"
    (tmp_path / "readme.MD").symlink_to(CHECKOUT / "README.md")  # as such a disk answers
    assert python_directory(str(tmp_path), "/cache", "3.15") == "/cache/python-3.15"


def test_an_unknown_ansible_is_refused_with_the_choices(tmp_path):
    with pytest.raises(SystemExit, match=r"'2\.9'\. It must be 2\.22 or 2\.19 or 2\.16"):
        choose(str(tmp_path), "2.9", DEBIAN_12)


def test_the_tests_run_on_the_python_that_the_checkout_names():
    named = (CHECKOUT / ".python-version").read_text().strip()
    assert named == PYTHONS[NEWEST][0] == "{}.{}".format(*sys.version_info)
