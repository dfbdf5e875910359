---
- name: Read the ledger and list what goes
  ansible.builtin.import_tasks: ask_remove.yml

- name: Remove it and report
  ansible.builtin.import_tasks: run.yml
  vars:
    __cudafit_steps: remove.yml
