---
- name: Move aside what is in the way
  cudafit_aside:
    moves: "{{ __cudafit_plan.work.moves }}"
  when: __cudafit_plan.work.moves is truthy

- name: Let the loader's cache forget it
  ansible.builtin.command: ldconfig -X
  changed_when: true
  when: __cudafit_plan.work.ldconfig

- name: Let dpkg finish
  ansible.builtin.command: dpkg --force-confdef --force-confold --configure -a
  environment:
    DEBIAN_FRONTEND: noninteractive
  changed_when: true
  when: __cudafit_plan.work.dpkg

- name: Plan what is still to be installed
  cudafit_repair_info:
    request: "{{ __cudafit_plan.request }}"
    proxy: "{{ cudafit_proxy | default(omit) }}"
    after: "{{ __cudafit_plan.work }}"
  register: __cudafit_second

- name: Record that
  cudafit_ledger:
    state: open
    run: "{{ __cudafit_plan.run }}"
    based_on: "{{ __cudafit_second.based_on }}"
    intent: "{{ __cudafit_second.ledger }}"
  when: __cudafit_second.ledger is truthy

- name: Install it
  ansible.builtin.include_tasks: steps.yml
  vars:
    __cudafit_install: "{{ __cudafit_second }}"

- name: Install the running kernel's headers
  ansible.builtin.include_role:
    name: packages
    rolespec_validate: false
  vars:
    packages_names: "{{ __cudafit_second.headers }}"
    packages_access: "{{ __cudafit_second.access }}"
  when: __cudafit_second.headers is truthy

- name: Build the module for the running kernel, which takes some minutes
  ansible.builtin.command:
    argv: [dkms, autoinstall, -k, "{{ __cudafit_plan.work.kernel }}"]
  changed_when: true
  when: __cudafit_plan.work.kernel is truthy

- name: Load it
  cudafit_kernel_module:
  when: __cudafit_plan.work.kernel is truthy

- name: Examine the host again
  cudafit_doctor_info:
    request: "{{ __cudafit_plan.request }}"
    repaired: true
  register: __cudafit_examined

- name: Keep that for the report
  ansible.builtin.set_fact:
    __cudafit_outcome: "{{ __cudafit_examined }}"
