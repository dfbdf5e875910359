---
- name: Install Fabric Manager
  ansible.builtin.import_role:
    name: packages
  vars:
    packages_names: "{{ fabric_step.packages }}"
    packages_access: "{{ fabric_step.access }}"
    packages_replace: true

- name: Have it start at boot
  ansible.builtin.systemd_service:
    name: nvidia-fabricmanager
    enabled: true

- name: Start it
  ansible.builtin.systemd_service:
    name: nvidia-fabricmanager
    state: started
  when: fabric_step.start
