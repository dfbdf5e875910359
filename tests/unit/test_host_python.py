"""The modules, and the code that they take to a host."""

import ast
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.hosts import CHECKOUT, ansible_environment

MODULES = sorted((CHECKOUT / "library").glob("*.py"))


@pytest.mark.skipif("OLDEST_PYTHON" not in os.environ, reason="scripts/test provides Python 3.6")
def test_host_code_surveys_and_plans_on_python_3_6_with_the_standard_library_alone():
    from tests.support.planning import ROWS

    source = CHECKOUT / "src"
    names = [".".join(path.relative_to(source).with_suffix("").parts) for path in source.rglob("[a-z]*.py")]
    script = "".join(f"import {name}\n" for name in names if ".controller." not in name)
    script += "".join(
        f"compile(open({str(path)!r}).read(), 'file', 'exec')\n"
        for path in [*MODULES, CHECKOUT / "scripts/bootstrap.py", CHECKOUT / "scripts/ansible_choice.py"]
    )
    script += """
import json, sys
request = cudafit.model.request.Request(["tensorflow<2.23"])
ledger = cudafit.state.ledger_store.load("../tests/unit/data/ledger-format-1.json")
host = cudafit.survey.surroundings.survey(request, ledger).host
host = cudafit.model.host.Host("debian:12", packages=host.packages, gpus=[cudafit.model.host.Gpu("K80")])
made = cudafit.plan.document.describe(request, host, {}, cudafit.frameworks.matrix_of(json.load(sys.stdin)))
entry = json.load(open("../tests/unit/data/report-format-1.json"))["hosts"]["node1"]
entry = dict(entry, status="of-a-later-release", last_verdict=entry)
assert cudafit.model.codec.dump(cudafit.model.codec.load(cudafit.model.report.Result, entry)) == entry
print(sys.version[:3], made.stacks[0].name)
"""
    command = [os.environ["OLDEST_PYTHON"], "-BS", "-c", script]
    done = subprocess.run(command, cwd=source, input=json.dumps(ROWS), capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("3.6 tensorflow-2.14.1\n", "")


def assigned(path, name):
    nodes = ast.walk(ast.parse(path.read_text()))
    found = [
        node.value for node in nodes if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") == name
    ]
    return ast.literal_eval(found[0]) if found else None


@pytest.mark.parametrize("path", [path for path in MODULES if assigned(path, "options")], ids=lambda path: path.stem)
def test_a_modules_documentation_matches_its_options(path):
    documented = yaml.safe_load(assigned(path, "DOCUMENTATION"))["options"]
    assert all(option.pop("description") for option in documented.values())
    options = assigned(path, "options")
    secret = {name for name, option in options.items() if option.pop("no_log", False)}
    assert secret == {"proxy"} & set(options)
    assert documented == options
    assert "supports_check_mode=True" in path.read_text()


def test_ansible_doc_shows_every_module():
    command = [Path(sys.executable).with_name("ansible-doc"), "--json", *(path.stem for path in MODULES)]
    done = subprocess.run(command, env=ansible_environment(), stdin=subprocess.DEVNULL, capture_output=True, check=True)
    shown = json.loads(done.stdout)
    assert sorted(shown) == [path.stem for path in MODULES]
    assert all(module["examples"].strip() for module in shown.values())
