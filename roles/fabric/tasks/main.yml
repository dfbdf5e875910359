---
- name: Install Fabric Manager
  ansible.builtin.import_role:
    name: packages
    rolespec_validate: false
  vars:
    packages_names: "{{ fabric_step.packages }}"
    packages_access: "{{ fabric_step.access }}"
    packages_replace: true
  when: fabric_step.packages is truthy

- name: Have it start at boot
  ansible.builtin.systemd_service:
    name: nvidia-fabricmanager
    enabled: true

- name: Start it
  ansible.builtin.systemd_service:
    name: nvidia-fabricmanager
    state: started
  when: fabric_step.start
