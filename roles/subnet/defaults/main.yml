---
subnet_step: "{{ __cudafit_step }}"
