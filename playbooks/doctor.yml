---
- name: Name every fault of the GPU stack, and change nothing
  hosts: all
  gather_facts: false
  tasks:
    - name: Examine and report
      ansible.builtin.import_role:
        name: doctor
        rolespec_validate: false
