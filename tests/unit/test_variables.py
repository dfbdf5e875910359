import itertools

import pytest
import yaml
from packaging.specifiers import SpecifierSet

from cudafit.controller import variables
from cudafit.fit import requirement
from cudafit.model.findings import Fault
from cudafit.model.request import CHOICES, Request
from tests.support.hosts import CHECKOUT
from tests.support.planning import ROWS


@pytest.mark.parametrize(
    ("name", "written", "meant"),
    [
        ("frameworks", "TensorFlow == 2.16.1\r\n", ["tensorflow==2.16.1"]),
        ("frameworks", "tensorflow>=2.16, <2.19,tensorflow==2.14.1", ["tensorflow>=2.16,<2.19", "tensorflow==2.14.1"]),
        ("frameworks", "[tensorflow==2.16.1, {python: /a/python}]", ["tensorflow==2.16.1", {"python": "/a/python"}]),
        ("frameworks", {"python": "~/env/bin/python"}, [{"python": "~/env/bin/python"}]),
        ("packages", "pandas, dask[array,bag]>=2024.1,<2025", ["pandas", "dask[array,bag]>=2024.1,<2025"]),
        ("frameworks", "tensorflow[and-cuda]==2.16.*", ["tensorflow==2.16.*"]),
        ("frameworks", "tensorflow-gpu", ["tensorflow"]),
        ("module_parameters", {"NVreg_A": 0}, ["NVreg_A=0"]),
        ("module_parameters", 'NVreg_A=0 NVreg_B="c=1;d=2"', ["NVreg_A=0", 'NVreg_B="c=1;d=2"']),
        ("persistence", True, "on"),
        ("driver", 580, "580"),
        ("source", " Wheels", "wheels"),
        ("reboot", "no", False),
        ("prune", "Yes", True),
        ("profile", None, "none"),
        ("user", None, ""),
        ("prefix", "/data/my stacks/", "/data/my stacks"),
        ("repo_url", "http://mirror:8080/repos/", "http://mirror:8080/repos"),
        (
            "keyring_fingerprint",
            "eb69 3b30 35cd 5710 e231  e123 a4b4 6996 3bf8 63cc",
            "EB693B3035CD5710E231E123A4B469963BF863CC",
        ),
    ],
)
def test_values_as_people_write_them(name, written, meant):
    assert getattr(variables.parse({"cudafit_" + name: written}), name) == meant


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("cudafit_framework", "tensorflow", "Did you mean cudafit_frameworks?"),
        ("CUDAFIT_SOURCE", "wheels", "Did you mean cudafit_source?"),
        ("cudafit_source", "wheel", "Did you mean wheels?"),
        ("cudafit_verify", False, "one of auto, always, never"),
        ("cudafit_reboot", "maybe", "true or false"),
        ("cudafit_driver", 580.95, "a quoted version"),
        ("cudafit_frameworks", [2.1], "YAML reads a bare 2.10 as 2.1"),
        ("cudafit_frameworks", "tensorflow=2.16.1", "tensorflow==2.16.1"),
        ("cudafit_frameworks", "tensorflow-cpu", "does not name a framework"),
        ("cudafit_frameworks", [{"python": "env/bin/python"}], "absolute path"),
        ("cudafit_frameworks", ["tensorflow"] * 201, "at most 200"),
        ("cudafit_frameworks", "x" * 10**6, "at most 4096"),
        ("cudafit_packages", ["--index-url=http://elsewhere"], "a list of requirements"),
        ("cudafit_packages", ["tensorflow==2.4"], "cudafit_frameworks"),
        ("cudafit_module_parameters", "a=1\ninstall nvidia /bin/sh", "a list such as"),
        ("cudafit_prefix", "/", "a directory of cudafit's own"),
        ("cudafit_prefix", "/usr/", "a directory of cudafit's own"),
        ("cudafit_prefix", "/opt/a:b", "absolute path"),
        ("cudafit_repo_url", "https://me:secret@mirror/repos", "://***@mirror"),
        ("cudafit_repo_url", "https://mirror/ x\ndeb http://other", "an http or https address"),
    ],
)
def test_a_mistake_gets_one_short_message(name, value, words):
    with pytest.raises(Fault) as refusal:
        variables.parse({name: value})
    assert words in str(refusal.value)
    assert len(str(refusal.value)) < 250


def test_the_role_documents_exactly_the_variables_and_defaults():
    role = CHECKOUT / "roles" / "cudafit"
    options = yaml.safe_load((role / "meta" / "argument_specs.yml").read_text())["argument_specs"]["main"]["options"]
    defaults = {
        "cudafit_" + name: list(value) if isinstance(value, tuple) else value
        for name, value in Request()._asdict().items()
    }
    assert yaml.safe_load((role / "defaults" / "main.yml").read_text()) == defaults
    assert {name: option["default"] for name, option in options.items()} == defaults
    assert {name[8:]: tuple(option["choices"]) for name, option in options.items() if "choices" in option} == CHOICES


@pytest.mark.parametrize(
    "path", sorted(CHECKOUT.glob("inventories/*/group_vars/*.yml")), ids=lambda path: path.parts[-3]
)
def test_the_shipped_inventories_are_valid(path):
    assert variables.parse(yaml.safe_load(path.read_text())) != Request()


def test_specifiers_mean_what_they_mean_to_pip():
    clauses = [
        sign + at
        for sign, at in itertools.product(["==", "!=", "<", "<=", ">", ">=", "~="], ["2.10", "2.15.0", "2.16.1"])
    ]
    for clause, version in itertools.product([*clauses, "==2.1.*", "==2.15.*", "!=2.15.0.*"], ROWS["tensorflow"]):
        assert requirement.parse("tensorflow" + clause).admits(version) == (version in SpecifierSet(clause)), (
            clause,
            version,
        )
