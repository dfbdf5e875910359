---
- name: Examine the host and plan its repair
  ansible.builtin.import_tasks: ask_mend.yml

- name: Repair it and report
  ansible.builtin.import_tasks: run.yml
  vars:
    __cudafit_steps: mend.yml
