import pytest

from cudafit.model.host import Package
from cudafit.model.request import Request
from cudafit.plan import removal
from cudafit.system import paths
from tests.support.carrying_out import applied
from tests.support.planning import host, plan, uninstall_plan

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
