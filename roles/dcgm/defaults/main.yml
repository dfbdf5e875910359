---
dcgm_step: "{{ __cudafit_step }}"
