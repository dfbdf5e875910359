---
- name: Install NVLink's subnet manager
  ansible.builtin.include_role:
    name: packages
    rolespec_validate: false
  vars:
    packages_names: "{{ subnet_step.packages }}"
    packages_access: "{{ subnet_step.access }}"
  when: subnet_step.packages is truthy

- name: Have its kernel module load at boot
  ansible.builtin.copy:
    dest: "{{ item.path }}"
    content: "{{ item.content }}"
    owner: root
    group: root
    mode: "0644"
  loop: "{{ subnet_step.files }}"
  loop_control:
    label: "{{ item.path }}"

- name: Load that module now
  ansible.builtin.command: modprobe ib_umad
  changed_when: true

- name: Start the Fabric Manager that waited for it
  ansible.builtin.systemd_service:
    name: nvidia-fabricmanager
    state: started
  when: subnet_step.start
