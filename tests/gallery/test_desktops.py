"""People at the desktop, with the real logind; and a driver that conflicts with nvidia-prime."""

import json

import pytest

from tests.support import disguises

from . import dressing, machines

BY_NAME = {str(one): one for one in machines.ALL}
pytestmark = pytest.mark.sample


def log_in(host, user, kind="user"):
    """Open a Wayland session through PAM, as a display manager does, with a browser that draws on the GPU."""
    host.write("/etc/pam.d/desktop", "account required pam_permit.so\nsession required pam_systemd.so\n")
    host.run("cp -n /usr/bin/sleep /var/tmp/firefox")
    settings = f"-p PAMName=desktop -E XDG_SESSION_TYPE=wayland -E XDG_SESSION_CLASS={kind}"
    host.run(f"systemd-run -q --uid {user} {settings} -p StandardInput=file:/dev/nvidia0 /var/tmp/firefox 3000")
    host.run(f"timeout 20 sh -c 'until pgrep -xu {user} firefox; do sleep 0.1; done'")


def plan_as(host, user, **more):
    settings = {**host.request, "cudafit_reboot": True, **more}
    options = " ".join(f"-e {name}={value}" for name, value in settings.items())
    plan = json.loads(host.run(f"sudo cudafit plan --json {options}", user=user))
    return "driver" in [step["component"] for step in plan["steps"]], plan["findings"]


def test_only_someone_else_at_the_desktop_defers_a_change_of_driver(make):
    host = make(BY_NAME["ubuntu-24.04-old-driver"], debians=["libpam-systemd"])
    host.run("useradd --system gdm")
    log_in(host, "gdm", "greeter")
    log_in(host, "admin")
    changes, (found,) = plan_as(host, "admin")
    assert (changes, found["cause"]) == (True, "desktop-needs-reboot")

    log_in(host, "alice")
    changes, (found,) = plan_as(host, "admin")
    assert (changes, found["evidence"].endswith(" alice is logged in at the desktop.")) == (False, True)
    assert plan_as(host, "admin", cudafit_end_sessions=True)[0]

    # From another machine, an account of the same name may be another person.
    request = {**host.request, "cudafit_reboot": True, "cudafit_parts": "driver", "cudafit_verify": "never"}
    run = host.play(request)
    assert (run.report["status"], "admin and alice are logged in" in run.stdout) == ("deferred", True)
    assert dressing.driver_version(dressing.packages(host)).startswith("535")


def test_an_uninstall_waits_for_someone_at_the_desktop_and_not_for_the_login_screen(make):
    machine = BY_NAME["ubuntu-24.04-wayland-desktop"]
    host = make(machine)
    host.play({**host.request, "cudafit_parts": "driver", "cudafit_verify": "never"})
    dressing.boot(host, machine)
    disguises.gpu_holder(host, "Xwayland")
    disguises.gpu_holder(host, "gnome-shell", "alice")
    run = host.uninstall()
    assert (run.report["status"], "alice is logged in at the desktop" in run.stdout) == ("deferred", True)
    assert dressing.driver_version(dressing.packages(host))

    host.run("systemctl stop holder-gnome-shell")
    run = host.uninstall()
    assert (run.report["status"], run.causes) == ("absent", ["desktop-needs-reboot"])
    assert not dressing.driver_version(dressing.packages(host))


def test_a_driver_that_conflicts_with_nvidia_prime_still_comes_with_the_display_driver(make):
    host = make(BY_NAME["ubuntu-22.04-optimus-laptop"])
    run = host.play({**host.request, "cudafit_driver": 570, "cudafit_parts": "driver", "cudafit_verify": "never"})
    installed = dressing.packages(host)
    assert (run.causes, "removes: nvidia-prime" in run.stdout) == (["package-removed"], True)
    assert ("nvidia-prime" in installed, "xserver-xorg-video-nvidia-570" in installed) == (False, True)
