"""A step, a source and a package manager that the planner has never heard of."""

import pytest

from cudafit.model.host import Package
from cudafit.model.matrix import System
from cudafit.model.stack import Part
from cudafit.packages import managers
from cudafit.packages.base import PackageManager
from cudafit.sources import registry as sources
from cudafit.sources.base import LibrarySource, Places
from cudafit.stack import home
from cudafit.steps import registry as components
from tests.support import toy_step
from tests.support.carrying_out import applied
from tests.support.hosts import CHECKOUT
from tests.support.nvidia_packages import Package as Stanza
from tests.support.planning import MATRIX, NVIDIA, FakeIndex, as_ledger, host, packages, plan, uninstall_plan

TENSORFLOW = "tensorflow==2.16.1"


def components_of(made):
    return [step["component"] for step in made["steps"]]


@pytest.mark.parametrize("name", components.names())
def test_each_component_has_its_role(name):
    assert f'{name}_step: "{{{{ __cudafit_step }}}}"' in (CHECKOUT / f"roles/{name}/defaults/main.yml").read_text()


def test_a_toy_step_is_planned_resumed_pruned_and_uninstalled(monkeypatch):
    monkeypatch.setattr(components, "ALL", [*components.ALL, toy_step.Toy()])
    first = plan(host(systemd=True), TENSORFLOW, health=True)
    machine, ledger = applied(host(systemd=True), first)
    assert (components_of(first)[-1], toy_step.PATH in machine.files) == ("toy", True)

    def again(recorded=ledger, **variables):
        return plan(machine, TENSORFLOW, ledger=recorded, **variables)

    assert again(health=True, prune=True)["steps"] == again()["steps"] == []
    assert "toy" in components_of(again({**ledger, "unfinished": first["ledger"]["unfinished"]}, health=True))
    pruned = again(prune=True)
    assert (toy_step.PATH in packages(pruned, "removal"), pruned["work"]["removal"]["drop"]) == (True, ["toy"])
    going = uninstall_plan(ledger, machine)["removal"]
    assert (toy_step.PATH in going["files"], "toy" in going["records"]) == (True, True)


def test_a_toy_source_gives_a_stack_its_libraries(monkeypatch, tmp_path):
    class Site(LibrarySource):
        """A toolkit and a cuDNN that the admin keeps in one directory."""

        name, has_cudnn = "site", True

        def toolkit(self, draft, needs):
            return Part(self.name, needs.toolkit_least, {}, [])

        def cudnn(self, draft, needs, toolkit):
            return Part(self.name, needs.cudnn_least, {}, [])

        def places(self, toolkit):
            return Places(libraries=[str(tmp_path)])

    monkeypatch.setitem(sources.ALL, "site", Site())
    (tmp_path / "libcublas.so.12").touch()
    made = plan(host(), TENSORFLOW, source="site")
    (stack,) = as_ledger(made["ledger"]).stacks
    assert (stack.toolkit.source, stack.cudnn.source, components_of(made)) == ("site", "site", ["framework", "profile"])
    assert home.targets("/opt/cudafit", stack) == {"lib64/libcublas.so.12": f"{tmp_path}/libcublas.so.12"}
    machine, ledger = applied(host(), made)
    assert plan(machine, TENSORFLOW, ledger=ledger)["steps"] == []


def test_a_toy_package_manager_installs_and_removes(monkeypatch):
    class Toy(PackageManager):
        name = "toy"

        def helpers(self, draft, pins):
            return ["toy-bindings"]

        def native(self, specs):
            return [spec.replace("=", "@") for spec in specs]

    monkeypatch.setitem(managers.ALL, "toy", Toy())
    monkeypatch.setitem(MATRIX.systems, "toyos:1", System(repo="toyos1", manager="toy", glibc="2.35"))
    machine = host(system="toyos:1")
    made = plan(machine, TENSORFLOW, index=FakeIndex([*NVIDIA, Stanza("toy-bindings", "1")]))
    work = made["work"]["toolkit"]
    assert (work["access"]["manager"], work["packages"][-1].partition("@")[:2]) == ("toy", ("libcudnn8", "@"))
    claimed = made["ledger"]["packages"]
    after = machine._replace(
        packages={name: Package("1", True) for name in ("toy-bindings", "cuda-toolkit-12-3", "libcudnn8")}
    )
    assert set(uninstall_plan(made["ledger"], after)["removal"]["purge"]) == set(after.packages) < set(claimed)
