---
- name: Reach the host's own sources
  ansible.builtin.import_tasks: access.yml

- name: Install what dnf needs for DKMS and version locks
  ansible.builtin.include_role:
    name: packages
    rolespec_validate: false
  vars:
    packages_names: "{{ repository_step.helpers }}"
    packages_access: "{{ repository_step.access }}"
  when: repository_step.helpers is truthy

- name: Install cuda-keyring
  ansible.builtin.include_tasks: keyring.yml
  when: repository_step.keyring is truthy

- name: Write the source, and the pins or the stream
  ansible.builtin.copy:
    dest: "{{ item.path }}"
    content: "{{ item.content }}"
    owner: root
    group: root
    mode: "0644"
  loop: "{{ repository_step.files }}"
  loop_control:
    label: "{{ item.path }}"

- name: Lock the versions
  cudafit_edits:
    locks: "{{ repository_step.locks }}"
  when: repository_step.locks_due

- name: Install the cudnn-local-repo file
  ansible.builtin.include_tasks: local_repo.yml
  when: repository_step.local_repo is truthy

- name: Reach the new sources too
  ansible.builtin.import_tasks: access.yml

- name: Refresh apt's package lists
  ansible.builtin.apt:
    update_cache: true
    install_recommends: false
    lock_timeout: "{{ repository_request.lock_timeout }}"
  environment: "{{ repository_step.access.environment }}"
  when: repository_step.refresh
