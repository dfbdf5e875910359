---
- name: Report # noqa: run-once[task]
  cudafit_report:
  run_once: true
  register: __cudafit_report

- name: Fail where the host is broken, refused, unreachable, rolled back or left drained
  ansible.builtin.fail:
    msg: "{{ inventory_hostname }} is {{ __cudafit_report.failing[inventory_hostname] }}. The report above says why."
  when: inventory_hostname in __cudafit_report.failing
