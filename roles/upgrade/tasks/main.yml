---
- name: Plan the rollout
  ansible.builtin.import_role:
    name: cudafit
    tasks_from: upgrade_start
