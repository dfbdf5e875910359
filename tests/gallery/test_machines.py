"""Each machine's whole life, with real apt or dnf: install, boot, doctor, health check, a second run and uninstall."""

import json

import pytest

from . import dressing, machines, rules

CASES = [
    pytest.param(one, id=str(one), marks=[pytest.mark.sample] if str(one) in machines.SAMPLE else [])
    for one in machines.ALL
]


def is_proven(machine):
    """No GPU computes here, so the proof can only tell that a new driver waits for the boot."""
    has_stack = not (machine.secure_boot or machine.older_kernel)
    return has_stack and machine.expected == "install" and machine.system.startswith("ubuntu")


@pytest.mark.parametrize("machine", CASES)
def test_a_machine(make, machine):
    host = make(machine)
    before = dressing.packages(host)
    request = {**host.request, "cudafit_health": True, "cudafit_reboot": machine.expected == "replace"}
    if machine.secure_boot or machine.older_kernel:
        request["cudafit_parts"] = "driver"  # those change nothing about a stack
    unproven = {**request, "cudafit_verify": "never"}

    run = host.play(request if is_proven(machine) else unproven)
    installed = dressing.packages(host)
    verdict = ("reboot-needed", ["driver-missing"]) if is_proven(machine) else ("unproven", [])
    assert (run.returncode, run.report["status"], run.causes) == (0, *verdict)
    rules.check(machine, run.report, before, installed)

    if machine.expected in ("install", "replace"):
        dressing.boot(host, machine)
    examine = f"LD_LIBRARY_PATH={dressing.COMPUTING} cudafit doctor --json --python /usr/bin/python3"
    doctor = json.loads(host.attempt(examine, user="alice").stdout)
    assert (doctor["findings"], len(doctor["environments"][0]["bare"])) == ([], len(doctor["gpus"]))
    assert doctor["driver"]["loaded"] == (dressing.driver_version(installed) or "591.86")
    assert host.run("cudafit-health") == "No fault was found."
    settings = " ".join(f"-e {name}={value}" for name, value in unproven.items())
    again = json.loads(host.run(f"cudafit plan --json {settings}"))
    assert (again["steps"], again["findings"]) == ([], [])
    if machine.system.startswith("ubuntu"):
        assert "NVIDIA" not in host.run("apt-get -qq update && apt-get --simulate dist-upgrade")

    run = host.uninstall()
    left = dressing.packages(host)
    assert (run.returncode, run.report["status"]) == (0, "absent")
    assert before.keys() - left.keys() == before.keys() - installed.keys()
    if machine.expected == "replace":
        assert dressing.driver_version(left) == dressing.driver_version(installed)
    else:
        # A kernel that came stays, with what its metapackages need.
        assert [name for name in left.keys() - before.keys() if "nvidia" in name or "linux-" not in name] == []
