---
- name: Drain the node
  cudafit_drain:
    state: drained
    request: "{{ __cudafit_request }}"
  register: __cudafit_drained

- name: Wait for its jobs to end
  cudafit_drain:
    state: idle
    request: "{{ __cudafit_request }}"
    deadline: "{{ __cudafit_drained.deadline | default(0) }}"
  register: __cudafit_idle
  until: not __cudafit_idle.waiting | default(false)
  retries: 100000 # the deadline ends it
  delay: 1

- name: Note how that went
  ansible.builtin.set_fact:
    __cudafit_hindrance: "{{ __cudafit_drained.outcome | default(__cudafit_idle.outcome) }}"
    __cudafit_was_sound: "{{ __cudafit_drained.was_sound | default(false) }}"

- name: Plan again, now that the jobs have ended
  ansible.builtin.import_tasks: ask_install.yml
