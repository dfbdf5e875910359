---
containers_step: "{{ __cudafit_step }}"
