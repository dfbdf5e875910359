---
- name: Note the request, and why the node may not be changed
  ansible.builtin.set_fact:
    __cudafit_request: "{{ __cudafit_plan.request }}"
    __cudafit_hindrance: "{{ __cudafit_turn.hindrance }}"
    __cudafit_was_sound: false
    __cudafit_verdict: false

- name: Drain the node and wait for its jobs
  ansible.builtin.include_tasks: upgrade_drain.yml
  when: __cudafit_turn.drains

- name: Change what is due, and prove it
  ansible.builtin.include_tasks: guarded.yml
  when: __cudafit_plan.due and not __cudafit_hindrance

- name: Judge the node
  cudafit_rollout:
    stage: judge
    outcome: "{{ __cudafit_hindrance or omit }}"
    was_sound: "{{ __cudafit_was_sound }}"
    may_go_back: "{{ __cudafit_turn.drains }}"
  register: __cudafit_judged

- name: Go back to the previous versions
  ansible.builtin.include_tasks: upgrade_back.yml
  when: __cudafit_judged.way_back is truthy

- name: Resume the node, or give the cause as its reason
  cudafit_drain:
    state: released
    request: "{{ __cudafit_request }}"
    reason: "{{ __cudafit_judged.reason }}"
    entry: "{{ __cudafit_judged.entry }}"
  register: __cudafit_released
  when: __cudafit_turn.releases

- name: Keep the verdict for the report
  ansible.builtin.set_fact:
    __cudafit_verdict: "{{ __cudafit_released.entry | default(__cudafit_judged.entry) }}"
