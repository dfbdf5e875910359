---
# Every run surveys and reports, so all tasks take a tag that was asked for. The plan then leaves out the rest.
- name: Fit the stacks
  tags: ["{{ __cudafit_tag }}"]
  block:
    - name: Survey the host and make the plan
      ansible.builtin.import_tasks: ask_install.yml

    - name: Carry out the plan and report
      ansible.builtin.import_tasks: run.yml
      vars:
        __cudafit_steps: install.yml
        __cudafit_install: "{{ __cudafit_plan }}"
