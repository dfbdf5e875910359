---
cudnn_step: "{{ __cudafit_step }}"
cudnn_request: "{{ __cudafit_install.request }}"
