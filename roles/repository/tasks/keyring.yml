---
- name: Download cuda-keyring, and check that it is the file that the plan verified
  cudafit_download:
    url: "{{ repository_step.keyring.url }}"
    sha256: "{{ repository_step.keyring.sha256 }}"
    path: "{{ repository_step.keyring.path }}"
    request: "{{ repository_request }}"
    proxy: "{{ cudafit_proxy | default(omit) }}"

- name: Install cuda-keyring
  ansible.builtin.apt:
    deb: "{{ repository_step.keyring.path }}"
    install_recommends: false
    lock_timeout: "{{ repository_request.lock_timeout }}"
  environment: "{{ repository_step.access.environment }}"
