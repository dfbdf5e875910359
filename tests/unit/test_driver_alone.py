"""A host with no framework: its plan, its way back, and the convolution that proves it."""

import ctypes
import itertools
import os
import pwd
import re

import pytest

from cudafit.controller import variables
from cudafit.diagnose import verdict
from cudafit.frameworks import bare_convolution, ptx_convolution
from cudafit.model import codec
from cudafit.model.findings import Fault
from cudafit.model.host import Account, Driver
from cudafit.model.plan import Plan
from cudafit.model.request import Request
from cudafit.plan import rollback
from cudafit.probe import runner
from cudafit.survey import smi
from tests.support import disguises
from tests.support.carrying_out import applied
from tests.support.planning import as_ledger, host, packages, plan, uninstall_plan
from tests.support.probes import WORKING


def components(made):
    return [step["component"] for step in made["steps"]]


def refusal(call, *arguments, **named):
    with pytest.raises(Fault) as caught:
        call(*arguments, **named)
    return caught.value.cause


@pytest.mark.parametrize("written", ["none", " None\r\n", ["NONE"], "[none]"])
def test_none_as_people_write_it(written):
    assert variables.parse({"cudafit_frameworks": written}).is_for_driver_alone


@pytest.mark.parametrize("given", [{"frameworks": "none", "prune": True}, {"frameworks": "none,torch"}])
def test_none_goes_with_no_prune_and_no_framework(given):
    assert refusal(variables.parse, {"cudafit_" + name: value for name, value in given.items()}) == "bad-request"


def test_the_gpus_alone_decide():
    made = plan(host("H100"), "none")
    assert (components(made), made["stacks"], made["verify"]) == (["repository", "driver", "health"], [], [])
    machine, ledger = applied(host("H100"), made)
    assert plan(machine, "none", ledger=ledger)["steps"] == []


@pytest.mark.parametrize(("gpu", "facts"), [("K80", {}), ("GH200", {"architecture": "aarch64"})])
def test_the_part_driver_is_not_refused_over_a_framework_that_nobody_named(gpu, facts):
    version = "470.256.02" if gpu == "K80" else "580.95.05"
    machine = host(gpu, driver=Driver(version, version, "proprietary", "package"), **facts)
    assert refusal(plan, machine) in ("gpu-unsupported", "unsupported-version", "unknown-version", "driver-too-old")
    made = plan(machine, parts=["driver", "verify"])
    assert (made["driver"]["action"], made["stacks"]) == ("keep", [])


def test_the_stacks_of_a_host_stay_and_its_driver_must_serve_them():
    machine, ledger = applied(host("A100"), plan(host("A100"), "torch==2.14.0"))
    made = plan(machine, "none", ledger=ledger, driver="595")
    assert ([one["name"] for one in made["ledger"]["stacks"]], made["driver"]["min"]) == (
        [one["name"] for one in ledger["stacks"]],
        "580",
    )
    assert refusal(plan, machine, "none", ledger=ledger, driver="570") == "gpu-unsupported"
    assert uninstall_plan(ledger, machine, Request(["none"]))["removal"]["stacks"] == [ledger["stacks"][0]["name"]]


def test_the_flavour_that_is_named_is_installed_unless_the_gpu_needs_the_other():
    first = plan(host("A100"), "none", driver_module="proprietary")
    assert (first["driver"]["module"], "-open" in str(packages(first, "driver"))) == ("proprietary", False)
    machine, ledger = applied(host("A100"), first)
    assert plan(machine, "none", ledger=ledger)["steps"] == []
    second = plan(machine, "none", ledger=ledger, driver_module="open")
    assert "nvidia-dkms-580-open=580.95.05-0ubuntu1" in packages(second, "driver")
    back = rollback.rollback_request(machine.survey.host, as_ledger(ledger), codec.load(Plan, second))
    assert (back.frameworks, back.prune, back.driver, back.driver_module) == (
        ["none"],
        False,
        "580.95.05",
        "proprietary",
    )
    assert refusal(plan, host("V100"), "none", driver_module="open") == "wrong-module-flavor"
    assert refusal(plan, host("RTX 5090"), "none", driver_module="proprietary") == "wrong-module-flavor"


def test_only_a_change_that_a_job_could_notice_disturbs():
    first = plan(host("A100", systemd=True), "none")
    machine, ledger = applied(host("A100", systemd=True), first)
    harmless = plan(machine, "none", ledger=ledger, health=True, containers=True, dcgm=True)
    assert (first["disturbs"], harmless["disturbs"]) == (True, False)
    assert components(harmless) == ["repository", "dcgm", "containers", "cdi", "health"]


ARITHMETIC = {
    "mov": lambda a: a,
    "add": lambda a, b: a + b,
    "div": lambda a, b: a // b,
    "rem": lambda a, b: a % b,
    "mad": lambda a, b, c: a * b + c,
    "fma": lambda a, b, c: a * b + c,
    "setp": lambda a, b: a < b,
}


def run_thread(ptx, state):
    """Follow the PTX for one thread, in this process's memory. It knows only the instructions that the proof has."""
    lines = re.findall(r"^\s*(\w+:|[@a-z].*(?=;))", ptx.partition("{")[2], re.M)
    place = 0
    while lines[place] != "ret":
        name, *operands = re.findall(r"[^\s,\[\]]+", lines[place])
        place += 1
        if name.startswith("@"):
            place = lines.index(operands[1] + ":") if state[name[1:]] else place
        elif name == "ld.param.u64":
            state[operands[0]] = state[operands[1]]
        elif name == "ld.f32":
            state[operands[0]] = ctypes.c_float.from_address(state[operands[1]]).value
        elif name == "st.f32":
            ctypes.c_float.from_address(state[operands[0]]).value = state[operands[1]]
        elif operands:
            values = [state[one] if one in state else int(float(one)) for one in operands[1:]]
            state[operands[0]] = ARITHMETIC[name.partition(".")[0]](*values)


@pytest.fixture(scope="module")
def driver_library(tmp_path_factory):
    path = tmp_path_factory.mktemp("driver") / "libcuda.so.1"
    path.write_bytes(disguises.library("computing_driver.c", "libstand-in.so"))
    return path


@pytest.mark.parametrize(("mistake", "is_right"), [((b"", b""), True), ((b"%tap, 27;", b"%tap, 26;"), False)])
def test_the_ptx_computes_the_convolution(monkeypatch, driver_library, mistake, is_right):
    def launch(kernel, filters, _y, _z, columns, rows, _depth, _shared, _stream, parameters, _extra):
        arrays = [ctypes.c_uint64.from_address(at).value for at in parameters]
        for thread in itertools.product(range(filters), range(rows), range(columns)):
            names = ("image", "weights", "output", "%ctaid.x", "%tid.y", "%tid.x")
            run_thread(
                ptx_convolution.PTX.replace(*mistake).decode(), dict(zip(names, [*arrays, *thread], strict=True))
            )

    library = ctypes.CDLL(str(driver_library))
    library.cuLaunchKernel = launch
    monkeypatch.setattr(ctypes, "CDLL", lambda _: library)
    for name in ("Session", "FILTERS", "OUT"):
        monkeypatch.setattr(ptx_convolution, name, getattr(bare_convolution, name), raising=False)
    assert (ptx_convolution.convolve_with_driver(0)["error_rate"] < 1e-6) == is_right


def prove(home, machine, **settings):
    (home / ".profile").write_text("".join(f"export {name}={value}\n" for name, value in settings.items()))
    account = Account(pwd.getpwuid(os.geteuid()).pw_name, str(home))
    return verdict.of_driver_alone(verdict.Situation(machine.survey.host), runner.run_driver_alone(account, Request()))


@pytest.mark.parametrize(
    ("settings", "status", "causes"),
    [
        ({}, "ready", []),
        ({"GPU_WRONG": 9}, "broken", ["gpu-hardware-fault"]),
        ({"GPU_FREE_MB": 9}, "unproven", ["gpu-memory-exhausted"]),
    ],
)
def test_only_a_right_convolution_makes_it_ready(tmp_path, driver_library, settings, status, causes):
    (tmp_path / "libnvidia-ml.so.1").symlink_to(driver_library)
    libraries = f"{driver_library.parent}:{tmp_path}"
    result = prove(tmp_path, host("A100", driver=WORKING), LD_LIBRARY_PATH=libraries, **settings)
    assert (result.status, [one.cause for one in result.findings], result.stacks) == (status, causes, [])


def test_each_mig_slice_is_proven(monkeypatch, tmp_path):
    (tmp_path / "libcuda.so.1").write_bytes(disguises.library("computing_driver.c", "libcuda.so.1", "-DMIG"))
    monkeypatch.setattr(smi, "mig_slices", lambda _: ["MIG-0", "MIG-1"])
    result = prove(tmp_path, host("A100", "A100", driver=WORKING), LD_LIBRARY_PATH=tmp_path)
    assert (result.status, [one.device[-7:] for one in result.driver.proof.devices]) == (
        "ready",
        ["3b:00.0", "3c:00.0"],
    )
