---
- name: Fit the GPU stack to the frameworks
  hosts: all
  become: "{{ cudafit_scope | default('system') | string | trim | lower != 'user' }}"
  gather_facts: false
  tasks:
    - name: Plan, install, prove and report
      ansible.builtin.import_role:
        name: cudafit
        # The role checks its variables itself, so that a mistake reaches the report.
        rolespec_validate: false
