---
- name: Take the steps
  ansible.builtin.import_tasks: steps.yml

- name: Prove the stacks
  ansible.builtin.include_role:
    name: verify
    rolespec_validate: false
  vars:
    verify_stacks: "{{ __cudafit_plan.verify }}"
    verify_deferred: "{{ __cudafit_plan.deferred }}"
    verify_request: "{{ __cudafit_plan.request }}"
  when: not __cudafit_plan.result

- name: Keep the outcome for the report
  ansible.builtin.set_fact:
    __cudafit_outcome: "{{ __cudafit_plan.result or __verify_result }}"

- name: Do what the plan has for that outcome
  vars:
    __cudafit_then: "{{ __cudafit_plan.after_proof[__cudafit_outcome.status] }}"
  block:
    - name: Give the profile back to the old stack
      ansible.builtin.copy:
        dest: "{{ item.path }}"
        content: "{{ item.content }}"
        mode: "0644"
      loop: "{{ __cudafit_then.restore }}"
      loop_control:
        label: "{{ item.path }}"

    - name: Give it the loader's cache too
      ansible.builtin.command: ldconfig -X
      changed_when: true
      when: __cudafit_then.ldconfig

    - name: Remove what is no longer wanted
      ansible.builtin.include_role:
        name: removal
        rolespec_validate: false
      vars:
        removal_step: "{{ __cudafit_plan.work.removal }}"
        removal_request: "{{ __cudafit_plan.request }}"
        removal_status: "{{ __cudafit_outcome.status }}"
      when: __cudafit_then.removes
