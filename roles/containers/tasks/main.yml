---
- name: Install the container toolkit
  ansible.builtin.include_role:
    name: packages
    rolespec_validate: false
  vars:
    packages_names: "{{ containers_step.packages }}"
    packages_access: "{{ containers_step.access }}"
  when: containers_step.packages is truthy

- name: Add its runtime to Docker's settings, and keep the rest
  cudafit_edits:
    docker: true

- name: Have Docker read them, which stops no container
  ansible.builtin.systemd_service:
    name: docker.service
    state: reloaded
  when: containers_step.reload
