---
framework_step: "{{ __cudafit_step }}"
framework_request: "{{ __cudafit_install.request }}"
