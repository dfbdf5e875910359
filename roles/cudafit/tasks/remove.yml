---
- name: Undo the ledger
  ansible.builtin.include_role:
    name: removal
    rolespec_validate: false
  vars:
    removal_step:
      thorough: true
    removal_request: "{{ __cudafit_plan.request }}"
