"""What the surveying action plugins make of a module's failure, under the real Ansible."""

import json

from tests.support.hosts import CHECKOUT, run_locally

CRASHING_MODULE = """#!/usr/bin/python
from ansible.module_utils.basic import AnsibleModule

AnsibleModule({})
raise ValueError("the list of repositories is odd")
"""
ASKING_ACTION = f"""
import sys

sys.path.insert(0, "{CHECKOUT}/src")

from cudafit.controller.survey_action import SurveyAction


class ActionModule(SurveyAction):
    def ask(self, request, task_vars):
        return self.call("crashing", {{}}, task_vars)
"""


def test_a_module_that_crashes_refuses_the_host_with_its_own_words(tmp_path):
    for directory, text in (("library", CRASHING_MODULE), ("action_plugins", ASKING_ACTION)):
        (tmp_path / directory).mkdir()
        (tmp_path / directory / "crashing.py").write_text(text)
    tasks = [
        {"crashing": None, "register": "answer"},
        {"ansible.builtin.copy": {"content": "{{ answer.result | to_json }}", "dest": str(tmp_path / "result.json")}},
    ]
    (tmp_path / "ask.yml").write_text(json.dumps([{"hosts": "all", "gather_facts": False, "tasks": tasks}]))

    run_locally(tmp_path / "ask.yml", "localhost,")

    result = json.loads((tmp_path / "result.json").read_text())
    (finding,) = result["findings"]
    assert (result["status"], finding["cause"]) == ("refused", "survey-failed")
    assert "the list of repositories is odd" in finding["evidence"]
