---
- name: Install them with apt
  ansible.builtin.apt:
    name: "{{ packages_names }}"
    install_recommends: false
    allow_downgrade: "{{ packages_replace }}"
    fail_on_autoremove: "{{ not packages_replace }}"
    lock_timeout: "{{ packages_access.lock_timeout }}"
  environment: "{{ packages_access.environment }}"
  register: __packages_apt
  until: "'Failed to fetch' not in __packages_apt.stderr | default('')"
  retries: 2
  when: packages_access.manager == 'apt'

- name: Install them with dnf
  ansible.builtin.dnf:
    name: "{{ packages_names }}"
    use_backend: dnf4
    conf_file: "{{ packages_access.dnf_settings }}"
    install_weak_deps: false
    allow_downgrade: "{{ packages_replace }}"
    allowerasing: "{{ packages_replace }}"
    lock_timeout: "{{ packages_access.lock_timeout }}"
  environment: "{{ packages_access.environment }}"
  when: packages_access.manager == 'dnf'
