#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_rollout
short_description: Decide the course of a rolling upgrade
description:
  - Runs on the controller, for C(playbooks/upgrade.yml), and reads what that has registered for each host.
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
    description: C(start) makes the batches, C(gate) says whether to go on, and C(judge) decides what becomes of a node.
    type: str
    choices: ['start', 'gate', 'judge']
    required: true
  outcome:
    description: What kept the node from being changed.
    type: dict
  failed:
    description: The entry of the attempt from which the node has gone back.
    type: dict
  untouched:
    description: Whether the node was sound and is unchanged, so that it may be resumed without a proof.
    type: bool
    default: false
  was_sound:
    description: Whether the node was sound before its drain. It then counts as untouched unless a step has run.
    type: bool
    default: false
  may_go_back:
    description: Whether a node that is broken is to get its previous versions.
    type: bool
    default: true
"""

EXAMPLES = """
- name: See whether the rollout goes on
  cudafit.stack.cudafit_rollout:
    stage: gate
"""

RETURN = """
serial:
  description: The size of each batch.
  returned: for start
  type: list
outcome:
  description: Why the rollout ends, or null.
  returned: for gate
  type: dict
turns:
  description: For each node of the batch that takes a turn, whether it C(drains) and C(releases), and its C(hindrance).
  returned: for gate
  type: dict
entry:
  description: The node's entry in the report.
  returned: for judge
  type: dict
"""
