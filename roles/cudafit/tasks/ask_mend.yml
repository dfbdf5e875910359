---
- name: Examine the host and plan its repair
  cudafit_repair_info:
  register: __cudafit_plan
