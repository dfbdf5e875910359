---
- name: Fix what is safe to fix, examine again, and report
  hosts: all
  become: "{{ cudafit_scope | default('system') | string | trim | lower != 'user' }}"
  gather_facts: false
  tasks:
    - name: Repair, examine and report
      ansible.builtin.import_role:
        name: repair
        rolespec_validate: false
