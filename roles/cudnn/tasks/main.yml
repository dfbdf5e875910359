---
- name: Install the packages and wheels of cuDNN
  ansible.builtin.import_role:
    name: libraries
    rolespec_validate: false
  vars:
    libraries_step: "{{ cudnn_step }}"
    libraries_request: "{{ cudnn_request }}"
