---
repository_step: "{{ __cudafit_step }}"
repository_request: "{{ __cudafit_install.request }}"
