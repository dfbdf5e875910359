"""What every plan must keep, judged on a host's packages before and after it, with no code of the planner's."""

import re

_DISPLAY = r"libnvidia-gl|xserver-xorg|xorg-x11-|nvidia-driver-libs|gdm"


def _named(pattern, packages):
    return {name: at for name, at in packages.items() if re.match(pattern, name)}


def _of_driver(packages):
    return _named(r"(lib)?nvidia-|linux-|xserver-|kmod-", packages)


def _check_screen(machine, after, version):
    display = {name: at for name, at in _named(_DISPLAY, after).items() if at.startswith(version)}
    if not machine.screen:
        assert _named(_DISPLAY, after) == {}
        return
    assert _named("libnvidia-gl|nvidia-driver-libs", display)
    if _named("xserver-xorg-core|xorg-x11-server-Xorg", after):
        assert _named("xserver-xorg-video-nvidia|xorg-x11-nvidia", display)


def _check_kernels(machine, before, after):
    for image in _named(r"linux-image-\d", after).keys() - before.keys():
        release = image.removeprefix("linux-image-")
        assert (f"linux-modules-extra-{release}" in after) == bool(_named("linux-modules-extra", before))
        assert _named(f"linux-modules-nvidia-.*-{release}", after)
    if machine.secure_boot:
        assert not _named("nvidia-dkms", after), "a key would have to be enrolled at the console"
    assert _named("kernel-core", after) == _named("kernel-core", before)


def check(machine, report, before, after):
    """`report` is the host's entry for the run that led from `before` to `after`."""
    steps = [step for step in report["steps"] if step["component"] == "driver"]
    assert report["driver"]["action"] == machine.expected.replace("replace", "install")
    assert before.keys() - after.keys() == {name for step in steps for name in step.get("removes", [])}
    if machine.expected in ("keep", "skip"):
        assert (steps, report["findings"], _of_driver(after)) == ([], [], _of_driver(before))
        return
    _check_screen(machine, after, report["driver"]["version"])
    _check_kernels(machine, before, after)
    assert ("nvidia-prime" in after) == ("nvidia-prime" in before)
