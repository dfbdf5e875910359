---
- name: Plan for the host, and download what the mirror lacks (some minutes for each stack)
  cudafit_mirror:
  register: __cudafit_plan

- name: Report
  ansible.builtin.import_tasks: run.yml
