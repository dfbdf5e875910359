---
- name: Let dpkg finish what an earlier run left halfway
  cudafit_dpkg:
    run: "{{ __cudafit_plan.run }}"
    dead: "{{ __cudafit_plan.dead or omit }}"

- name: Plan the rest
  ansible.builtin.include_tasks: "ask_{{ __cudafit_steps }}"
  vars:
    __cudafit_again: true
