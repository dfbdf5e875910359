---
settings_step: "{{ __cudafit_step }}"
