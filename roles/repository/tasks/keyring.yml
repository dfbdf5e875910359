---
- name: Download cuda-keyring, and check that it is the file that the plan verified
  cudafit_download:
    url: "{{ repository_step.keyring.url }}"
    sha256: "{{ repository_step.keyring.sha256 }}"
    path: "{{ repository_step.keyring.path }}"
    request: "{{ repository_request }}"
    proxy: "{{ cudafit_proxy | default(omit) }}"

- name: Write the pins, without which cuda-keyring would let an upgrade replace the driver
  ansible.builtin.copy:
    dest: "{{ item.path }}"
    content: "{{ item.content }}"
    owner: root
    group: root
    mode: "0644"
  loop: "{{ repository_step.first_files | default([]) }}"
  loop_control:
    label: "{{ item.path }}"

- name: Install cuda-keyring
  ansible.builtin.apt:
    deb: "{{ repository_step.keyring.path }}"
    install_recommends: false
    lock_timeout: "{{ repository_request.lock_timeout }}"
  environment: "{{ repository_step.access.environment }}"
