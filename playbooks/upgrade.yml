---
- name: Plan for every host, and change nothing
  hosts: all
  become: "{{ cudafit_scope | default('system') | string | trim | lower != 'user' }}"
  gather_facts: false
  tasks:
    - name: Plan the rollout
      ansible.builtin.import_role:
        name: upgrade
        rolespec_validate: false

- name: Upgrade a canary, and then a batch at a time
  hosts: all
  become: "{{ cudafit_scope | default('system') | string | trim | lower != 'user' }}"
  gather_facts: false
  serial: "{{ hostvars['localhost'].__cudafit_serial | default(1) }}"
  tasks:
    - name: Drain, change, prove and resume
      ansible.builtin.import_role:
        name: cudafit
        tasks_from: upgrade_batch

- name: Report
  hosts: all
  gather_facts: false
  tasks:
    - name: Report and fail
      ansible.builtin.import_role:
        name: cudafit
        tasks_from: report
