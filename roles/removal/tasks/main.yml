---
- name: List what nothing needs any more
  cudafit_removal_info:
    keep: "{{ removal_step.keep | default(omit) }}"
    containers: "{{ removal_step.containers | default(omit) }}"
    health: "{{ removal_step.health | default(omit) }}"
    drop: "{{ removal_step.drop | default(omit) }}"
    thorough: "{{ removal_step.thorough }}"
    status: "{{ removal_status | default(omit) }}"
    request: "{{ removal_request }}"
  register: __removal_plan

- name: Take cudafit's part out of Docker's settings and dnf's locks
  cudafit_edits:
    undo: "{{ __removal_plan.removal.edits }}"
  when: __removal_plan.removal.edits is truthy

- name: Have Docker read its settings, which stops no container
  ansible.builtin.systemd_service:
    name: docker.service
    state: reloaded
  when: __removal_plan.removal.reload

- name: Stop the health check's timer
  ansible.builtin.systemd_service:
    name: cudafit-health.timer
    state: stopped
  when: __removal_plan.removal.timer

- name: Stop the services that cudafit enabled
  ansible.builtin.systemd_service:
    name: "{{ item }}"
    enabled: false
    state: stopped
  loop: "{{ __removal_plan.removal.services }}"

- name: Remove the packages that cudafit brought
  ansible.builtin.include_tasks: "{{ __removal_plan.access.manager }}.yml"

- name: Restore the files that others have read
  cudafit_undo:
    removal: "{{ __removal_plan.removal }}"
    request: "{{ removal_request }}"
    forget: false
  when: __removal_plan.removal.units or __removal_plan.removal.initramfs or __removal_plan.removal.ldconfig

- name: Let the loader's cache follow
  ansible.builtin.command: ldconfig -X
  changed_when: true
  when: __removal_plan.removal.ldconfig

- name: Let systemd forget the units
  ansible.builtin.systemd_service:
    daemon_reload: true
  when: __removal_plan.removal.units

- name: Take the driver's settings out of the initramfs
  ansible.builtin.command:
    argv: "{{ __removal_plan.access.initramfs }}"
  changed_when: true
  when: __removal_plan.removal.initramfs

- name: Restore the rest, remove the directories, and let the ledger forget
  cudafit_undo:
    removal: "{{ __removal_plan.removal }}"
    request: "{{ removal_request }}"
