"""The public names of a checkout, one to a line: `python -m tests.released.interface CHECKOUT > COMMIT.txt`."""

import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import yaml

REPORT = Path(__file__).parents[1] / "unit/data/report-format-1.json"
_SHAPE = ("type", "elements", "default")


def fields(value, way):
    """Yield the way to each field of a JSON document."""
    if isinstance(value, list):
        for item in value:
            yield from fields(item, way + "[]")
    elif isinstance(value, dict):
        for name, item in value.items():
            if not re.search(r"[/.]", name):  # a path or a soname is data
                yield f"{way}.{name}"
                yield from fields(item, f"{way}.{name}")


def _options(owner, options):
    for name, option in options.items():
        yield f"{owner} {name} " + json.dumps({part: option[part] for part in _SHAPE if part in option})
        yield from (f"{owner} {name} takes {choice}" for choice in option.get("choices", []))
        if not option.get("required"):
            yield f"{owner} {name} may be left out"
    yield f"{owner} requires no more than {sorted(name for name in options if options[name].get('required'))}"


def _of_ansible(checkout):
    yield from (
        f"playbook {path.relative_to(checkout)}" for path in [checkout / "site.yml", *checkout.glob("playbooks/*.yml")]
    )
    for path in checkout.glob("roles/*/meta/argument_specs.yml"):
        yield from _options(
            "role " + path.parts[-3], yaml.safe_load(path.read_text())["argument_specs"]["main"].get("options", {})
        )
    for path in checkout.glob("library/*.py"):
        texts = dict(re.findall(r'(?ms)^(DOCUMENTATION|RETURN) = """(.*?)"""', path.read_text()))
        yield from _options("module " + path.stem, yaml.safe_load(texts["DOCUMENTATION"])["options"])
        yield from (
            f"module {path.stem} returns {name} {one['type']}" for name, one in yaml.safe_load(texts["RETURN"]).items()
        )


def _of_commands(checkout):
    module = tomllib.loads((checkout / "pyproject.toml").read_text())["project"]["scripts"]["cudafit"].partition(":")[0]

    def cudafit(*arguments, text=""):
        command = [sys.executable, "-c", f"import sys, {module}; sys.exit({module}.main())", *arguments]
        variables = {**os.environ, "PYTHONPATH": str(checkout / "src")}
        return subprocess.run(command, env=variables, input=text, capture_output=True, text=True)

    for command in re.search(r"\{(.*?)\}", cudafit("--help").stdout)[1].split(","):
        options = re.findall(r"(?m)(?:^  |, )(--?[a-z][\w-]*)", cudafit(command, "--help").stdout)
        yield from (f"command {command} {option}" for option in options)
    with tempfile.TemporaryDirectory() as scratch:
        for name, arguments in {
            "plan": ["plan", "--os", "ubuntu:22.04", "--gpu", "RTX 5090", "tensorflow==2.18.1"],
            "a refused plan": ["plan", "--os", "ubuntu:22.04", "tensorflow==9"],
            "explain": ["explain", "-"],
            "report": ["report", str(REPORT), "--into", scratch],
        }.items():
            done = cudafit(*arguments, "--json", text="libcudnn.so.8: cannot open shared object file\n")
            yield f"{name} exits with {done.returncode}"
            yield from fields(json.loads(done.stdout), name)
    examined = json.loads(cudafit("doctor", "--quick", "--json", "--python", sys.executable).stdout)
    steady = {**examined, "findings": [], "gpus": []}  # those differ from one machine to the next
    yield from (field for field in fields(steady, "doctor") if "bare[]" not in field)


def names(checkout):
    return sorted({*_of_ansible(checkout), *_of_commands(checkout)})


if __name__ == "__main__":
    print(*names(Path(sys.argv[1]).resolve()), sep="\n")
