---
- name: Write the driver's settings
  ansible.builtin.copy:
    dest: "{{ item.path }}"
    content: "{{ item.content }}"
    owner: root
    group: root
    mode: "0644"
  loop: "{{ settings_step.files }}"
  loop_control:
    label: "{{ item.path }}"

- name: Put the module's parameters into the initramfs
  ansible.builtin.command:
    argv: "{{ settings_step.access.initramfs }}"
  changed_when: true
  when: settings_step.initramfs

- name: Let systemd read the persistence mode
  ansible.builtin.systemd_service:
    daemon_reload: true
  when: settings_step.units

- name: Restart the persistence daemon, which ends no job
  ansible.builtin.systemd_service:
    name: nvidia-persistenced
    state: restarted
  when: settings_step.restart
