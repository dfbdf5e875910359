---
- name: Point the package manager at the proxy or the mirror, for this run alone
  cudafit_access:
    manager: "{{ repository_step.access.manager }}"
    request: "{{ repository_request }}"
    proxy: "{{ cudafit_proxy | default(omit) }}"
  when: repository_step.access.special
