---
- name: Ready the package manager
  ansible.builtin.include_role:
    name: repository
    rolespec_validate: false
  vars:
    repository_step: "{{ __cudafit_install.work.repository }}"
    repository_request: "{{ __cudafit_install.request }}"
  when: "'repository' in __cudafit_install.work"

- name: Write the driver's settings
  ansible.builtin.include_role:
    name: settings
    rolespec_validate: false
  vars:
    settings_step: "{{ __cudafit_install.work.settings }}"
  when: "'settings' in __cudafit_install.work"

- name: Install the driver
  ansible.builtin.include_role:
    name: driver
    rolespec_validate: false
  vars:
    driver_step: "{{ __cudafit_install.work.driver }}"
    driver_request: "{{ __cudafit_install.request }}"
  when: "'driver' in __cudafit_install.work"

- name: Take the host again, as a reboot ends the lease
  cudafit_ledger:
    state: open
    run: "{{ __cudafit_plan.run }}"
  when: __cudafit_install.work.driver.reboot | default(false)

- name: Install Fabric Manager
  ansible.builtin.include_role:
    name: fabric
    rolespec_validate: false
  vars:
    fabric_step: "{{ __cudafit_install.work.fabric }}"
  when: "'fabric' in __cudafit_install.work"

- name: Install the CUDA toolkit
  ansible.builtin.include_role:
    name: toolkit
    rolespec_validate: false
  vars:
    toolkit_step: "{{ __cudafit_install.work.toolkit }}"
    toolkit_request: "{{ __cudafit_install.request }}"
  when: "'toolkit' in __cudafit_install.work"

- name: Install cuDNN
  ansible.builtin.include_role:
    name: cudnn
    rolespec_validate: false
  vars:
    cudnn_step: "{{ __cudafit_install.work.cudnn }}"
    cudnn_request: "{{ __cudafit_install.request }}"
  when: "'cudnn' in __cudafit_install.work"

- name: Let containers use the GPU
  ansible.builtin.include_role:
    name: containers
    rolespec_validate: false
  vars:
    containers_step: "{{ __cudafit_install.work.containers }}"
  when: "'containers' in __cudafit_install.work"

- name: Install the frameworks
  ansible.builtin.include_role:
    name: framework
    rolespec_validate: false
  vars:
    framework_step: "{{ __cudafit_install.work.framework }}"
    framework_request: "{{ __cudafit_install.request }}"
  when: "'framework' in __cudafit_install.work"

- name: Write the profile
  ansible.builtin.include_role:
    name: profile
    rolespec_validate: false
  vars:
    profile_step: "{{ __cudafit_install.work.profile }}"
    profile_request: "{{ __cudafit_install.request }}"
  when: "'profile' in __cudafit_install.work"

- name: Keep the host healthy
  ansible.builtin.include_role:
    name: health
    rolespec_validate: false
  vars:
    health_step: "{{ __cudafit_install.work.health }}"
  when: "'health' in __cudafit_install.work"

- name: Prove the stacks
  ansible.builtin.include_role:
    name: verify
    rolespec_validate: false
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

- name: Give it the loader's cache too
  ansible.builtin.command: ldconfig -X
  changed_when: true
  when:
    - __cudafit_install.work.profile.loader | default([]) is truthy
    - (__cudafit_install.result or __verify_result).status == 'broken'

- name: Remove what is no longer wanted, unless the proof failed
  ansible.builtin.include_role:
    name: removal
    rolespec_validate: false
  vars:
    removal_step: "{{ __cudafit_install.work.removal }}"
    removal_request: "{{ __cudafit_install.request }}"
    removal_status: "{{ (__cudafit_install.result or __verify_result).status }}"
  when:
    - "'removal' in __cudafit_install.work"
    - (__cudafit_install.result or __verify_result).status != 'broken'
