"""Variables as they reach cudafit through the real Ansible: from INI, YAML and -e."""

import json

import pytest

from tests.support.hosts import run_locally

# The one survey that changes nothing and needs no source. It returns the request as it was read.
ASK = """- hosts: all
  gather_facts: false
  tasks:
    - {cudafit_removal_info: {}, register: answer, check_mode: true}
    - {copy: {content: "{{ answer | to_json }}", dest: "%s/{{ inventory_hostname }}"}}
"""
INI = """[a]
a cudafit_driver=580 cudafit_reboot=no cudafit_frameworks="TensorFlow == 2.16.1" cudafit_profile=None
[b]
b
[b:vars]
cudafit_frameworks = ["tensorflow[and-cuda]==2.16.*", "torch"]
cudafit_driver = "580"
cudafit_packages = pandas
[c]
c cudafit_frameworks=2.10
[d]
d cudafit_driver=550.120
"""
YAML = """all:
  hosts:
    a: {cudafit_driver: 580, cudafit_reboot: "no", cudafit_frameworks: TensorFlow == 2.16.1, cudafit_profile: none}
    b: {cudafit_frameworks: ["tensorflow[and-cuda]==2.16.*", torch], cudafit_driver: "580", cudafit_packages: pandas}
    c: {cudafit_frameworks: [2.10]}
    d: {cudafit_driver: 550.120}
"""


@pytest.fixture
def ask(tmp_path):
    def run(inventory, *arguments):
        (tmp_path / "ask.yml").write_text(ASK % tmp_path)
        run_locally(tmp_path / "ask.yml", inventory, *arguments)
        return {path.name: json.loads(path.read_text()) for path in tmp_path.glob("?")}

    return run


def refusal(answer):
    (found,) = answer["result"]["findings"]
    return found["evidence"] + " " + found["fix"]["text"]


@pytest.mark.parametrize(("name", "text"), [("hosts.ini", INI), ("hosts.yml", "\ufeff" + YAML)], ids=["INI", "YAML"])
def test_an_inventory_means_what_was_meant_or_is_refused_by_name(ask, tmp_path, name, text):
    (tmp_path / name).write_text(text, newline="\r\n")
    answers = ask(tmp_path / name)
    a, b = (answers[host]["request"] for host in "ab")
    assert (a["driver"], a["reboot"], a["frameworks"], a["profile"]) == ("580", False, ["tensorflow==2.16.1"], "none")
    assert (b["driver"], b["packages"], b["frameworks"]) == ("580", ["pandas"], ["tensorflow==2.16.*", "torch"])
    assert refusal(answers["c"]).startswith("cudafit_frameworks is")
    assert "a quoted version" in refusal(answers["d"])


def test_extra_variables(ask):
    request = ask("a,", "-e", "cudafit_frameworks=tensorflow-gpu==2.10.1,jax cudafit_reboot=no cudafit_driver=580")["a"]
    wanted = {"frameworks": ["tensorflow==2.10.1", "jax"], "reboot": False, "driver": "580"}
    assert {name: request["request"][name] for name in wanted} == wanted


@pytest.mark.parametrize("value", ["TensorFlow == 2.16.1", "tensorflow >=2.16", "jax torch==2.7.1", "jax, torch"])
def test_a_value_that_ansible_splits_at_its_spaces_is_not_taken_for_a_bare_name(ask, value):
    assert "without spaces" in refusal(ask("a,", "-e", "cudafit_frameworks=" + value)["a"])
