---
- name: See whether the rollout goes on # noqa: run-once[task]
  cudafit_rollout:
    stage: gate
  run_once: true
  register: __cudafit_gate

- name: Show what is due, and note it in case the batch is lost # noqa: run-once[task]
  cudafit_report:
    stage: plan
  run_once: true
  when: not __cudafit_gate.outcome

- name: Take a turn, if the gate has given one
  ansible.builtin.include_tasks: upgrade_turn.yml
  vars:
    __cudafit_steps: install.yml
    __cudafit_install: "{{ __cudafit_plan }}"
    __cudafit_turn: "{{ __cudafit_gate.turns[inventory_hostname] }}"
  when: inventory_hostname in __cudafit_gate.turns

- name: Save the batch's verdicts # noqa: run-once[task]
  cudafit_report:
    stage: verdicts
  run_once: true
