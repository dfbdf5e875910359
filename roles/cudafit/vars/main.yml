---
__cudafit_tag: "{{ ansible_run_tags | intersect(['driver', 'stacks', 'verify']) | first | default('cudafit') }}"
# Discovery would otherwise take an interpreter from a user's PATH, and root would run it.
ansible_interpreter_python_fallback: [/usr/bin/python3, /usr/libexec/platform-python] # noqa: var-naming[no-role-prefix]
