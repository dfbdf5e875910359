---
- name: Work between the opening and the closing of the ledger
  environment:
    CUDAFIT_STEP: "1" # by which the next run finds a step that has outlived this one
    LANGUAGE: en # for the messages that cudafit reads
  block:
    - name: Go on from an earlier run
      ansible.builtin.include_tasks: resume.yml
      when: __cudafit_plan.resume is defined

    - name: Take the host, and record what is about to change
      cudafit_ledger:
        state: open
        run: "{{ __cudafit_plan.run }}"
        dead: "{{ __cudafit_plan.dead or omit }}"
        request: "{{ __cudafit_plan.request }}"
        based_on: "{{ __cudafit_plan.based_on }}"
        intent: "{{ __cudafit_plan.ledger or omit }}"
      register: __cudafit_opened
      when: __cudafit_plan.due

    - name: Take the steps
      ansible.builtin.include_tasks: "{{ __cudafit_steps }}"
      when: __cudafit_plan.due

    - name: Note that every step passed
      ansible.builtin.set_fact:
        __cudafit_failure: false
  rescue:
    - name: Keep the failure for the report
      ansible.builtin.set_fact:
        __cudafit_failure:
          task: "{{ ansible_failed_task.name }}"
          result: "{{ ansible_failed_result }}"
          had_host: "{{ __cudafit_opened is defined and __cudafit_opened is succeeded }}"

- name: Record what really changed, and release the host
  cudafit_ledger:
    state: closed
    request: "{{ __cudafit_plan.request }}"
    run: "{{ __cudafit_plan.run }}"
    finished: "{{ not __cudafit_failure }}"
  when: __cudafit_plan.due

- name: Let the next run see at a glance that nothing is due
  cudafit_plan_info:
  vars:
    __cudafit_again: true
  when:
    - __cudafit_steps == 'install.yml' and not __cudafit_failure
    - __cudafit_outcome.status | default('') in ['ready', 'no-gpu']
