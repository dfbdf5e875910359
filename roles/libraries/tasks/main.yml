---
- name: Say what is installed next
  ansible.builtin.debug:
    msg: "{{ libraries_step.summary }}"

- name: Install the packages that the plan chose
  ansible.builtin.include_role:
    name: packages
    rolespec_validate: false
  vars:
    packages_names: "{{ libraries_step.packages }}"
    packages_access: "{{ libraries_step.access }}"
  when: libraries_step.packages is truthy

- name: Download and unpack the wheels that the plan chose
  cudafit_wheels:
    wheels: "{{ libraries_step.wheels }}"
    prefix: "{{ libraries_request.prefix }}"
    index_url: "{{ libraries_request.index_url }}"
    request: "{{ libraries_request }}"
    proxy: "{{ cudafit_proxy | default(omit) }}"
  when: libraries_step.wheels is truthy

- name: Download and unpack the conda packages that the plan chose
  cudafit_conda:
    packages: "{{ libraries_step.conda }}"
    request: "{{ libraries_request }}"
    proxy: "{{ cudafit_proxy | default(omit) }}"
  when: libraries_step.conda is truthy
