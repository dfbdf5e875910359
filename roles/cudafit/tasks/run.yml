---
- name: Show what is due # noqa: run-once[task]
  cudafit_report:
    stage: plan
  run_once: true

- name: Do what is due
  ansible.builtin.include_tasks: guarded.yml
  when: __cudafit_plan.due

- name: Report and fail
  ansible.builtin.import_tasks: report.yml
