---
- name: Write the snippet for login shells
  cudafit_profile:
    path: "{{ profile_step.path }}"
    cuda_home: "{{ profile_step.cuda_home }}"
    programs: "{{ profile_step.programs }}"
    libraries: "{{ profile_step.libraries }}"
    memory_growth: "{{ profile_step.memory_growth }}"
    login: "{{ profile_step.login or omit }}"
    request: "{{ profile_request | default(omit) }}"

- name: Write it for fish and csh
  cudafit_profile:
    path: "{{ item }}"
    cuda_home: "{{ profile_step.cuda_home }}"
    programs: "{{ profile_step.programs }}"
    libraries: "{{ profile_step.libraries }}"
    memory_growth: "{{ profile_step.memory_growth }}"
  loop: "{{ profile_step.others | default([]) }}"
