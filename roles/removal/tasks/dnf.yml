---
- name: Remove the packages
  ansible.builtin.dnf:
    name: "{{ __removal_plan.removal.purge }}"
    state: absent
    use_backend: dnf4
    disablerepo: "*"
    lock_timeout: "{{ removal_request.lock_timeout }}"
  when: __removal_plan.removal.purge is truthy

# The rpm_key module needs gpg, which a minimal host lacks.
- name: Forget the keys that dnf imported for them # noqa: command-instead-of-module
  ansible.builtin.command:
    argv: [rpm, --erase, --allmatches, "{{ item }}"]
  loop: "{{ __removal_plan.removal['keys'] }}"
  changed_when: true
