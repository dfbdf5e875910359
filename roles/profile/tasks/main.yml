---
- name: Name the stack's libraries for the loader's cache
  ansible.builtin.copy:
    dest: "{{ item.path }}"
    content: "{{ item.content }}"
    owner: root
    group: root
    mode: "0644"
  loop: "{{ profile_step.loader | default([]) }}"
  loop_control:
    label: "{{ item.path }}"

- name: Rebuild that cache
  ansible.builtin.command: ldconfig -X
  changed_when: true
  when: profile_step.loader | default([]) is truthy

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
