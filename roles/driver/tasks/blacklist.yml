---
- name: Keep nouveau from taking the GPU
  ansible.builtin.copy:
    dest: "{{ item.path }}"
    content: "{{ item.content }}"
    owner: root
    group: root
    mode: "0644"
  loop: "{{ driver_step.files }}"
  loop_control:
    label: "{{ item.path }}"
