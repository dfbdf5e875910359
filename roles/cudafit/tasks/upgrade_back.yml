---
- name: Go back
  vars:
    __cudafit_instead: "{{ __cudafit_judged.way_back }}"
  block:
    - name: Plan the way back
      ansible.builtin.import_tasks: ask_install.yml

    - name: Take it, and prove it
      ansible.builtin.include_tasks: guarded.yml
      when: __cudafit_plan.due

- name: Judge the node again
  cudafit_rollout:
    stage: judge
    failed: "{{ __cudafit_judged.entry }}"
  register: __cudafit_judged
