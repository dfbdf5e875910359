import pytest

from cudafit.model.findings import Fault
from cudafit.model.host import Package
from cudafit.model.request import Request
from cudafit.plan import removal
from cudafit.plan.uninstall import named_stacks
from cudafit.system import paths
from tests.support.carrying_out import applied
from tests.support.planning import as_ledger, host, plan, uninstall_plan

DEFAULTS = Request()


@pytest.fixture
def installed():
    before = host("A100", packages={"dkms": "2.8.7"}, removed_packages=["libcudnn8"])
    return applied(before, plan(before, "tensorflow==2.16.1"))


def uninstall(installed, packages=(), request=DEFAULTS, **facts):
    machine, ledger = installed
    return uninstall_plan(ledger, machine._replace(packages={**machine.packages, **dict(packages)}, **facts), request)


def test_what_came_goes_and_what_was_there_stays(installed):
    work = uninstall(installed)["removal"]
    assert {"cuda-keyring", "libcublas-12-3", "nvidia-dkms-580-open"} <= set(work["purge"])
    assert not {"dkms", "python3-apt", "libcudnn8"} & set(work["purge"])
    assert work["remove"] == ["libcudnn8"]  # its old configuration is not ours to purge
    assert {paths.PINS, paths.NOUVEAU, paths.SYSTEM_PROFILE} <= set(work["files"])


@pytest.mark.parametrize(
    "since",
    [
        {"blender": Package("4", depends=[["libcublas-12-3"]])},
        {"blender": Package("4", depends=[["blas"]]), "libcublas-12-3": Package("1", True, provides=["blas"])},
        {"libcublas-12-3": Package("1", automatic=False)},
        {"libcublas-12-3": Package("1", automatic=True, held=True)},
    ],
)
def test_a_package_that_someone_else_now_wants_stays(installed, since):
    made = uninstall(installed, since)
    assert "libcublas-12-3" not in made["removal"]["purge"]
    assert "libcublas-12-3" in made["findings"][0]["evidence"]
    assert "libcufft-12-3" in made["removal"]["purge"]


def test_what_a_kept_package_needs_stays_too():
    installed = {"theirs": Package("1", depends=[["a"], ["c", "d"]]), "a": Package("1", depends=[["b"]])}
    installed.update(b=Package("1"), c=Package("1"), d=Package("1"))
    assert removal.still_needed(["a", "b", "c"], installed) == {"a": "theirs", "b": "a"}


def test_a_driver_in_use_stays_with_its_repository(installed):
    made = uninstall(installed, gpu_users=["python (7)"])
    assert made["waits"]
    assert "python (7)" in made["findings"][0]["evidence"]
    assert not {"nvidia-dkms-580-open", "cuda-keyring"} & set(made["removal"]["purge"])
    assert made["removal"]["files"] == [paths.LOADER_SETTINGS, paths.SYSTEM_PROFILE]
    assert "cuda-toolkit-12-3" in made["removal"]["purge"]


def test_a_driver_that_replaced_the_admins_stays(installed):
    installed[1]["driver"]["replaced"] = "470.82.01"
    made = uninstall(installed)
    assert "nvidia-dkms-580-open" not in made["removal"]["purge"]
    assert "never downgrades" in made["findings"][0]["evidence"]


def without(installed, *names):
    machine, ledger = installed
    return named_stacks(as_ledger(ledger), machine.survey.host, machine.survey.present, names)


def test_one_stack_goes_with_what_only_it_needs():
    before = host("A100")
    both = applied(before, plan(before, "tensorflow==2.16.1", "tensorflow==2.18.1"))
    second, first = without(both, "tensorflow-2.18.1"), without(both, "tensorflow-2.16.1")
    assert (second.removal.stacks, second.removal.records, second.findings) == (["tensorflow-2.18.1"], [], [])
    assert ("libcudnn9-cuda-12" in second.removal.purge, "libcudnn8" in second.removal.purge) == (True, False)
    assert [name for name in first.removal.purge + second.removal.purge if "nvidia" in name] == []
    # The profile gave the first one's libraries.
    assert (paths.SYSTEM_PROFILE in first.removal.files, paths.SYSTEM_PROFILE in second.removal.files) == (True, False)
    assert [one.fix.command for one in first.findings] == ["cudafit install"]


def test_a_stack_that_is_not_there_removes_nothing(installed):
    going, findings, _ = without(installed, "torch-2.7.1")
    assert (removal.items(going), [one.evidence for one in findings]) == ([], ["This host has no stack torch-2.7.1."])


def test_no_single_stack_goes_while_the_driver_is_half_installed():
    machine = host("A100")
    with pytest.raises(Fault, match="has not finished its steps for: driver"):
        without((machine, plan(machine, "tensorflow==2.16.1")["ledger"]), "tensorflow-2.16.1")
