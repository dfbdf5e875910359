---
- name: Download all that the hosts' plans need, and change nothing on them
  hosts: all
  become: "{{ cudafit_scope | default('system') | string | trim | lower != 'user' }}"
  gather_facts: false
  tasks:
    - name: Plan, download and report
      ansible.builtin.import_role:
        name: mirror
        rolespec_validate: false
