---
- name: Survey the host and make the plan
  cudafit_plan_info:
  register: __cudafit_plan
