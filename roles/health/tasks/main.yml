---
- name: Write the settings and units
  ansible.builtin.copy:
    dest: "{{ item.path }}"
    content: "{{ item.content }}"
    owner: root
    group: root
    mode: "{{ item.mode | default('0644') }}"
  loop: "{{ health_step.files }}"
  loop_control:
    label: "{{ item.path }}"

- name: Install the check
  cudafit_health:
    settings: "{{ health_step.settings }}"
  when: health_step.settings is truthy

- name: Start its timer
  ansible.builtin.systemd_service:
    name: cudafit-health.timer
    daemon_reload: true
    enabled: true
    state: started
  when: health_step.settings is truthy
