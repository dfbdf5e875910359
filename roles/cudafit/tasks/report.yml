---
- name: Report # noqa: run-once[task]
  cudafit_report:
  run_once: true
  register: __cudafit_report

- name: Fail where the host is broken, refused, unreachable or rolled back
  ansible.builtin.fail:
    msg: "{{ inventory_hostname }} is {{ __cudafit_report.failing[inventory_hostname] }}. The report above says why."
  when: inventory_hostname in __cudafit_report.failing
