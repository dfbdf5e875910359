"""A new step is one file, its role and its entry in the registry. The frame does the rest, on a real host."""

import shutil

import pytest

from tests.support import light, toy_step
from tests.support.hosts import CHECKOUT

from . import interrupt

ROLE = """
- name: Write the notice
  ansible.builtin.copy: {dest: "{{ item.path }}", content: "{{ item.content }}", mode: "0644"}
  loop: "{{ __cudafit_step.files }}"
- name: Do what no survey can see
  ansible.builtin.command: touch /run/toy/done
"""


@pytest.fixture
def with_toy(tmp_path):
    for name in ("library", "playbooks", "plugins", "roles", "src"):
        shutil.copytree(CHECKOUT / name, tmp_path / name, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("ansible.cfg", "site.yml"):
        shutil.copy(CHECKOUT / name, tmp_path)
    steps = tmp_path / "src/cudafit/steps"
    (steps / "toy.py").write_text(
        (CHECKOUT / "tests/support/toy_step.py").read_text().replace("from cudafit.", "from ..")
    )
    (tmp_path / "roles/toy/tasks").mkdir(parents=True)
    (tmp_path / "roles/toy/tasks/main.yml").write_text(ROLE)
    with (steps / "registry.py").open("a") as registry:
        registry.write("from .toy import Toy; ALL.append(Toy())\n")
    return tmp_path


def test_it_survives_an_interruption_a_prune_and_an_uninstall(host, server, with_toy):
    def play(**more):
        run = host.play({**light.variables(server.url), "cudafit_source": "wheels", **more}, checkout=with_toy)
        return run.report["status"], [step["component"] for step in run.report["steps"]]

    before = interrupt.state(host)
    assert play(cudafit_health=True)[0] == "broken"  # after the file was written, as /run/toy is missing
    host.run(f"test -s {toy_step.PATH} && mkdir /run/toy")
    status, steps = play(cudafit_health=True)
    assert (status, "toy" in steps, host.exists("/run/toy/done")) == ("no-gpu", True, True)

    assert play(cudafit_health=True, cudafit_prune=True) == ("no-gpu", [])
    assert (play(), host.exists(toy_step.PATH)) == (("no-gpu", []), True)
    assert (play(cudafit_prune=True), host.exists(toy_step.PATH)) == (("no-gpu", ["removal"]), False)
    assert play(cudafit_prune=True) == ("no-gpu", [])

    assert "toy" in play(cudafit_health=True)[1]
    assert host.uninstall(checkout=with_toy).report["status"] == "absent"
    interrupt.compare(interrupt.state(host), before)
