---
- name: Install DCGM and its exporter
  ansible.builtin.include_role:
    name: packages
    rolespec_validate: false
  vars:
    packages_names: "{{ dcgm_step.packages }}"
    packages_access: "{{ dcgm_step.access }}"
  when: dcgm_step.packages is truthy

- name: Have them start at boot
  ansible.builtin.systemd_service:
    name: "{{ item }}"
    enabled: true
    daemon_reload: true
  loop: "{{ dcgm_step.services }}"

- name: See whether the installed driver is the one that runs
  cudafit_kernel_module:
    load: false
  register: __dcgm_kernel

- name: Start them
  ansible.builtin.systemd_service:
    name: "{{ item }}"
    state: started
  loop: "{{ dcgm_step.services }}"
  when: __dcgm_kernel.loaded
