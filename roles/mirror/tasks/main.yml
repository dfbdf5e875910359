---
- name: Plan, download and report
  ansible.builtin.import_role:
    name: cudafit
    tasks_from: mirror
