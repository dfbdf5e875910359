---
- name: Plan the way back
  cudafit_plan_info:
  vars:
    __cudafit_instead: "{{ __cudafit_judged.way_back }}"
  register: __cudafit_plan

- name: Take it, and prove it
  ansible.builtin.include_tasks: guarded.yml
  when: __cudafit_plan.due

- name: Judge the node again
  cudafit_rollout:
    stage: judge
    failed: "{{ __cudafit_judged.entry }}"
  register: __cudafit_judged
