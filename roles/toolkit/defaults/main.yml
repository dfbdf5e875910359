---
toolkit_step: "{{ __cudafit_step }}"
toolkit_request: "{{ __cudafit_install.request }}"
