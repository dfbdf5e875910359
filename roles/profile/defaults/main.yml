---
profile_step: "{{ __cudafit_step }}"
profile_request: "{{ __cudafit_install.request }}"
