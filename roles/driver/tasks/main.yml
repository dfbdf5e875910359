---
- name: Say what is installed next, of which the kernel module takes some minutes to build
  ansible.builtin.debug:
    msg: "{{ driver_step.summary }}"

- name: Stop the services that hold the old driver open
  ansible.builtin.systemd_service:
    name: "{{ item }}"
    state: stopped
  loop: "{{ driver_step.pauses | default([]) }}"

- name: Remove the package that selects the old branch
  ansible.builtin.apt:
    name: "{{ driver_step.stale }}"
    state: absent
    purge: true
    lock_timeout: "{{ driver_request.lock_timeout }}"
  when: driver_step.stale is truthy

- name: Install the kernel headers and the package that selects the branch
  ansible.builtin.include_role:
    name: packages
    rolespec_validate: false
  vars:
    packages_names: "{{ driver_step.first }}"
    packages_access: "{{ driver_step.access }}"
    packages_replace: true
  when: driver_step.first is truthy

- name: Write the blacklist now, so that the packages put it into the initramfs
  ansible.builtin.import_tasks: blacklist.yml
  when: __driver_early_blacklist is truthy

- name: Install the driver, or leave the GPU to nouveau
  when: driver_step.packages is truthy and not driver_step.replacing
  block:
    - name: Install the driver
      ansible.builtin.include_role:
        name: packages
        rolespec_validate: false
      vars:
        packages_names: "{{ driver_step.packages }}"
        packages_access: "{{ driver_step.access }}"
        packages_replace: true
  always:
    - name: Take the blacklist back, as the driver did not install
      ansible.builtin.file:
        path: "{{ __driver_early_blacklist }}"
        state: absent
      when: __driver_early_blacklist is truthy and __packages_apt is failed

# The apt module can neither install and remove in one transaction, nor downgrade past a pin.
- name: Replace the driver # noqa: command-instead-of-module
  ansible.builtin.command:
    argv: "{{ driver_step.replacing }}"
  environment: "{{ driver_step.access.environment | combine({'DEBIAN_FRONTEND': 'noninteractive'}) }}"
  changed_when: true
  register: __driver_replaced
  until: "'Failed to fetch' not in __driver_replaced.stderr | default('')"
  retries: 2
  when: driver_step.replacing is truthy

- name: Write the blacklist, unless that is done
  ansible.builtin.import_tasks: blacklist.yml
  when: not __driver_early_blacklist

- name: Ask whether the packages have put the blacklist into the initramfs
  cudafit_initramfs_info:
    path: "{{ __driver_early_blacklist }}"
  register: __driver_initramfs
  when: __driver_early_blacklist is truthy

- name: Put the blacklist into the initramfs
  ansible.builtin.command:
    argv: "{{ driver_step.access.initramfs }}"
  changed_when: true
  when: driver_step.initramfs and not __driver_initramfs.is_rebuilt | default(false)

- name: Load the module, where that needs no reboot
  cudafit_kernel_module:
    load: "{{ driver_step.load }}"
    end_sessions: "{{ driver_request.end_sessions | default(false) }}"
  register: __driver_kernel

- name: Have the persistence daemon start at boot
  ansible.builtin.systemd_service:
    name: nvidia-persistenced
    enabled: true
  when: __driver_kernel.persistence

- name: Start the persistence daemon
  ansible.builtin.systemd_service:
    name: nvidia-persistenced
    state: started
  when:
    - __driver_kernel.persistence
    - __driver_kernel.loaded

- name: Have Fabric Manager start at boot
  ansible.builtin.systemd_service:
    name: nvidia-fabricmanager
    enabled: true
  when: driver_step.fabric_manager

- name: Start Fabric Manager
  ansible.builtin.systemd_service:
    name: nvidia-fabricmanager
    state: started
  when:
    - driver_step.fabric_manager
    - __driver_kernel.loaded

- name: Reboot into the new driver
  ansible.builtin.reboot:
    msg: cudafit reboots to load the NVIDIA driver
    reboot_timeout: 1800
  when:
    - driver_step.reboot
    - __driver_kernel.awaits_boot
