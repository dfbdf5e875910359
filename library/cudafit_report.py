#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_report
short_description: Print and save the report of a run
description:
  - Runs on the controller, once for all hosts of the play. It prints a few lines for each group of equal hosts,
    and updates C(report.json) and C(report.html) in C(cudafit_report_dir), in check mode too.
author: The cudafit authors (!UNKNOWN)
attributes:
  check_mode:
    description: Changes nothing in check mode, and says whether it would.
    support: full
  diff_mode:
    description: Shows the changed text in diff mode.
    support: none
options:
  stage:
    description: Whether to show the plans that are about to be carried out, or the results. C(verdicts) saves those
      of a rolling upgrade so far, and shows nothing.
    type: str
    default: result
    choices: ['plan', 'result', 'verdicts']
"""

EXAMPLES = """
- name: Report
  cudafit.stack.cudafit_report:
  run_once: true
"""

RETURN = """
failing:
  description: The status of each host that fails the run.
  returned: success
  type: dict
path:
  description: The JSON report.
  returned: when O(stage=result)
  type: str
"""
