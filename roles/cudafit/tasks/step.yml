---
- name: Wait for the step's downloads, and go on with those of later steps meanwhile
  cudafit_fetch:
    fetches: "{{ __cudafit_install.fetches }}"
    component: "{{ __cudafit_component }}"
    run: "{{ __cudafit_plan.run }}"
    request: "{{ __cudafit_plan.request }}"
    proxy: "{{ cudafit_proxy | default(omit) }}"
  when: __cudafit_install.work[__cudafit_component].is_fetched_ahead | default(false)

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
