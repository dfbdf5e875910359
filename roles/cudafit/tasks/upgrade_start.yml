---
- name: Survey the host and make the plan
  ansible.builtin.import_tasks: ask_install.yml

- name: Ask the scheduler, or see whether the GPU is in use
  cudafit_drain:
    state: look
    request: "{{ __cudafit_plan.request }}"
  register: __cudafit_look
  ignore_unreachable: true # it gets a verdict below. Were all hosts lost here, there would be no report
  when: __cudafit_plan.due

- name: Choose the canary and the batches # noqa: run-once[task]
  cudafit_rollout:
    stage: start
  run_once: true
  register: __cudafit_rollout

- name: Keep them for the next play # noqa: run-once[task]
  ansible.builtin.set_fact:
    __cudafit_serial: "{{ __cudafit_rollout.serial }}"
  run_once: true
  delegate_to: localhost
  delegate_facts: true

- name: Note who waits
  ansible.builtin.set_fact:
    __cudafit_verdict: "{{ __cudafit_rollout.entries[inventory_hostname] }}"
  when: inventory_hostname in __cudafit_rollout.entries

- name: Save that, in case the run is ended # noqa: run-once[task]
  cudafit_report:
    stage: verdicts
  run_once: true
