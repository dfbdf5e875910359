---
- name: Write the service that makes the CDI file
  ansible.builtin.copy:
    dest: "{{ item.path }}"
    content: "{{ item.content }}"
    owner: root
    group: root
    mode: "0644"
  loop: "{{ cdi_step.files }}"
  loop_control:
    label: "{{ item.path }}"

- name: Have the CDI file made at each boot
  ansible.builtin.systemd_service:
    name: "{{ cdi_step.service }}"
    enabled: true
    daemon_reload: true

- name: See whether the installed driver is the one that runs
  cudafit_kernel_module:
    load: false
  register: __cdi_kernel

- name: Make it now
  ansible.builtin.systemd_service:
    name: "{{ cdi_step.service }}"
    state: restarted
  when: __cdi_kernel.loaded
