---
- name: Make a place for downloads
  ansible.builtin.file:
    path: "{{ repository_step.downloads }}"
    state: directory
    mode: "0755"

- name: Copy the cudnn-local-repo file to where only root can change it
  ansible.builtin.copy:
    src: "{{ repository_step.local_repo.path }}"
    remote_src: "{{ repository_step.local_repo.on_host }}"
    dest: "{{ repository_step.local_repo.copy_to }}"
    mode: "0644"

- name: Unpack its repository
  ansible.builtin.apt:
    deb: "{{ repository_step.local_repo.copy_to }}"
    install_recommends: false
    lock_timeout: "{{ repository_request.lock_timeout }}"
  environment: "{{ repository_step.access.environment }}"

- name: Let apt trust its keyring
  ansible.builtin.copy:
    src: "{{ repository_step.local_repo.keyring }}"
    remote_src: true
    dest: "{{ repository_step.local_repo.trusted }}"
    mode: "0644"
