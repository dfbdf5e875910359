---
- name: Install the toolkits
  block:
    - name: Install their packages and wheels
      ansible.builtin.import_role:
        name: libraries
        rolespec_validate: false
      vars:
        libraries_step: "{{ toolkit_step }}"
        libraries_request: "{{ toolkit_request }}"
  always:
    - name: Keep /usr/local/cuda where it was
      cudafit_cuda_link:
        before: "{{ toolkit_step.cuda_link }}"
      when: toolkit_step.cuda_link is truthy
