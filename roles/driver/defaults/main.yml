---
driver_step: "{{ __cudafit_step }}"
driver_request: "{{ __cudafit_install.request }}"
