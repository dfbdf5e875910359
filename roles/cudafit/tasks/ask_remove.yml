---
- name: Read the ledger and list what goes
  cudafit_removal_info:
  register: __cudafit_plan
