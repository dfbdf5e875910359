"""Loading the driver's module, where that needs no reboot."""

from typing import NamedTuple

from ..diagnose import driver
from ..fit import disturbance
from ..model.request import Request
from ..survey import host as survey
from ..system import process

_PERSISTENCE = "nvidia-persistenced.service"


class Activation(NamedTuple):
    changed: bool
    loaded: bool
    awaits_boot: bool
    persistence: bool  # the host has that daemon


def activate(load: bool, end_sessions: bool, check_mode: bool) -> Activation:
    """Try to load the module. One that does not load is no error here: the proof names the cause."""
    host = survey.machine(Request(user="root"))
    state = host.driver
    tried = load and not state.loaded and not state.nouveau and host.kernel in state.built_for
    if tried and not check_mode:
        process.run(["modprobe", "nvidia"], timeout=120)
        host = survey.machine(Request(user="root"))
    return Activation(
        changed=tried and (check_mode or bool(host.driver.loaded)),
        loaded=bool(host.gpus) and not host.container and host.driver.loaded == state.installed,
        awaits_boot=driver.awaits_boot(host, installed_this_boot=True) and disturbance.may_reboot(host, end_sessions),
        persistence=host.systemd and process.run(["systemctl", "cat", _PERSISTENCE]).status == 0,
    )
