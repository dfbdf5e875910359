"""Each Ubuntu machine's plan against Ubuntu's own lists: `pytest tests/gallery/test_lists.py --ubuntu-lists FOLDER`."""

import pytest

from . import dressing, machines, rules

CASES = [one for one in machines.ALL if one.system.startswith("ubuntu")]
_NVIDIA_FIRST = "Package: *\nPin: release l=NVIDIA CUDA\nPin-Priority: 600\n"


def after_the_plan(host, machine, report, before):
    """Ask the host's own apt, with the source that the plan chose, what the driver's step would leave."""
    after = dict(before)
    for step in (step for step in report["steps"] if step["component"] == "driver"):
        if step["source"] == "nvidia":
            address = f"{host.request['cudafit_repo_url']}/ubuntu{machine.release.replace('.', '')}/x86_64"
            host.write("/etc/apt/sources.list.d/nvidia.list", f"deb [trusted=yes] {address} /\n")
            host.write("/etc/apt/preferences.d/nvidia", _NVIDIA_FIRST)
            host.run("apt-get -qq update 2>/dev/null")
        specs = [*step["packages"], *(name + "-" for name in step.get("removes", []))]
        coming, going = dressing.simulated(host, "--allow-downgrades install " + " ".join(specs))
        after = {name: at for name, at in {**before, **coming}.items() if name not in going}
    return after


@pytest.mark.parametrize("machine", CASES, ids=str)
def test_a_plan(request, lists, machine):
    if not lists or not (lists / f"{machine.release}.Packages").exists():
        pytest.skip(f"--ubuntu-lists names no folder with {machine.release}.Packages")
    host = request.getfixturevalue("make")(machine, from_lists=True)
    before = dressing.packages(host)
    # Under Secure Boot `auto` takes Ubuntu's own anyway.
    for source in ("distro", "auto") if machine.expected == "install" and not machine.secure_boot else ("auto",):
        run = host.play({**host.request, "cudafit_driver_source": source, "cudafit_reboot": True}, "--check")
        assert (run.returncode, run.report["status"], run.causes) == (0, "planned", [])
        rules.check(machine, run.report, before, after_the_plan(host, machine, run.report, before))
