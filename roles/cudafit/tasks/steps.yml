---
# Every host goes through the whole order. Ansible would reorder lists that differ between hosts.
- name: Go through the steps, in the plan's order
  ansible.builtin.include_tasks: step.yml
  loop: "{{ __cudafit_install.order }}"
  loop_control:
    loop_var: __cudafit_component
