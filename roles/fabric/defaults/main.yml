---
fabric_step: "{{ __cudafit_step }}"
