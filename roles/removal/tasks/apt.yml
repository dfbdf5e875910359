---
- name: Purge the packages
  ansible.builtin.apt:
    name: "{{ __removal_plan.removal.purge }}"
    state: absent
    purge: true
    lock_timeout: "{{ removal_request.lock_timeout }}"
  when: __removal_plan.removal.purge is truthy

- name: Remove those whose configuration was there before
  ansible.builtin.apt:
    name: "{{ __removal_plan.removal.remove }}"
    state: absent
    lock_timeout: "{{ removal_request.lock_timeout }}"
  when: __removal_plan.removal.remove is truthy
