---
- name: Take the step, if it is due
  ansible.builtin.include_role:
    name: "{{ __cudafit_component }}"
    rolespec_validate: false
  vars:
    __cudafit_step: "{{ __cudafit_install.work[__cudafit_component] }}"
  when: __cudafit_component in __cudafit_install.work

- name: Take the host again, as a reboot ends the lease
  cudafit_ledger:
    state: open
    run: "{{ __cudafit_plan.run }}"
  when: __cudafit_install.work[__cudafit_component].reboot | default(false)
