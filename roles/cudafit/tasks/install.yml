---
- name: Ready the package manager
  ansible.builtin.include_role:
    name: repository
  vars:
    repository_step: "{{ __cudafit_install.work.repository }}"
    repository_request: "{{ __cudafit_install.request }}"
  when: "'repository' in __cudafit_install.work"

- name: Install the driver
  ansible.builtin.include_role:
    name: driver
  vars:
    driver_step: "{{ __cudafit_install.work.driver }}"
    driver_request: "{{ __cudafit_install.request }}"
  when: "'driver' in __cudafit_install.work"

- name: Install Fabric Manager
  ansible.builtin.include_role:
    name: fabric
  vars:
    fabric_step: "{{ __cudafit_install.work.fabric }}"
  when: "'fabric' in __cudafit_install.work"

- name: Install the CUDA toolkit
  ansible.builtin.include_role:
    name: toolkit
  vars:
    toolkit_step: "{{ __cudafit_install.work.toolkit }}"
    toolkit_request: "{{ __cudafit_install.request }}"
  when: "'toolkit' in __cudafit_install.work"

- name: Install cuDNN
  ansible.builtin.include_role:
    name: cudnn
  vars:
    cudnn_step: "{{ __cudafit_install.work.cudnn }}"
    cudnn_request: "{{ __cudafit_install.request }}"
  when: "'cudnn' in __cudafit_install.work"

- name: Let containers use the GPU
  ansible.builtin.include_role:
    name: containers
  vars:
    containers_step: "{{ __cudafit_install.work.containers }}"
  when: "'containers' in __cudafit_install.work"

- name: Install the frameworks
  ansible.builtin.include_role:
    name: framework
  vars:
    framework_step: "{{ __cudafit_install.work.framework }}"
    framework_request: "{{ __cudafit_install.request }}"
  when: "'framework' in __cudafit_install.work"

- name: Write the profile
  ansible.builtin.include_role:
    name: profile
  vars:
    profile_step: "{{ __cudafit_install.work.profile }}"
    profile_request: "{{ __cudafit_install.request }}"
  when: "'profile' in __cudafit_install.work"

- name: Keep the host healthy
  ansible.builtin.include_role:
    name: health
  vars:
    health_step: "{{ __cudafit_install.work.health }}"
  when: "'health' in __cudafit_install.work"

- name: Prove the stacks
  ansible.builtin.include_role:
    name: verify
  vars:
    verify_stacks: "{{ __cudafit_install.verify }}"
    verify_deferred: "{{ __cudafit_install.deferred }}"
    verify_request: "{{ __cudafit_install.request }}"
  when: "'verify' in __cudafit_install and not __cudafit_install.result"

- name: Keep the proof for the report
  ansible.builtin.set_fact:
    __cudafit_outcome: "{{ __verify_result }}"
  when: "'verify' in __cudafit_install and not __cudafit_install.result"

- name: Give the profile back to the old stack, if the proof failed
  ansible.builtin.copy:
    dest: "{{ item.path }}"
    content: "{{ item.content }}"
    mode: "0644"
  loop: "{{ __cudafit_install.work.profile.previous | default([]) }}"
  loop_control:
    label: "{{ item.path }}"
  when: (__cudafit_install.result or __verify_result).status == 'broken'

- name: Remove what is no longer wanted, unless the proof failed
  ansible.builtin.include_role:
    name: removal
  vars:
    removal_step: "{{ __cudafit_install.work.removal }}"
    removal_request: "{{ __cudafit_install.request }}"
  when:
    - "'removal' in __cudafit_install.work"
    - (__cudafit_install.result or __verify_result).status != 'broken'
