---
health_step: "{{ __cudafit_step }}"
