"""Creates and destroys the host of a molecule scenario, as the `platforms` entry of its molecule.yml describes it."""

import json
import os
import sys
from pathlib import Path

import yaml

from . import disguises, snapshot
from .hosts import CHECKOUT, Host
from .mirror import Server


class Scenario:
    def __init__(self, name):
        settings = yaml.safe_load((CHECKOUT / "molecule" / name / "molecule.yml").read_text())
        (self.platform,) = settings["platforms"]
        self.own_variables = settings["provisioner"]["inventory"]["group_vars"]["all"]
        self.host = Host(self.platform["name"])
        self.mirror = Server(name)

    @property
    def variables(self):
        mirror = self.mirror.variables(self.platform["mirror"]) if "mirror" in self.platform else {}
        return {**self.own_variables, **mirror, "cudafit_report_dir": str(self.host.directory)}

    @property
    def before(self):
        return json.loads((self.host.directory / "before.json").read_text())

    def create(self):
        host = self.host.create(self.platform["release"], self.platform.get("system"))
        if "mirror" in self.platform:
            self.mirror.start()
        if self.platform.get("wsl"):
            disguises.wsl(host)
        if "packages" in self.platform:
            host.install(*self.platform["packages"])
        (host.directory / "before.json").write_text(json.dumps(snapshot.take(host)))
        inventory = {"all": {"hosts": {host.name: {**host.connection(), **self.variables}}}}
        Path(os.environ["MOLECULE_EPHEMERAL_DIRECTORY"], "inventory", "test-host.json").write_text(
            json.dumps(inventory)
        )

    def destroy(self):
        self.host.destroy()
        self.mirror.stop()


def current():
    return Scenario(os.environ["MOLECULE_SCENARIO_NAME"])


if __name__ == "__main__":
    if sys.argv[1] == "try":
        trial = Host(f"trial-{os.getpid()}")
        try:
            trial.create()
        finally:
            trial.destroy()
    else:
        getattr(current(), sys.argv[1])()
