---
cdi_step: "{{ __cudafit_step }}"
