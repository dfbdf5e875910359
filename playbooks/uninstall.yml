---
- name: Undo all that cudafit did
  hosts: all
  become: "{{ cudafit_scope | default('system') | string | trim | lower != 'user' }}"
  gather_facts: false
  tasks:
    - name: Undo the ledger and report
      ansible.builtin.import_role:
        name: uninstall
        rolespec_validate: false
