---
# The blacklist's path, if it is written before the packages. A step that was made for an earlier release has none.
__driver_early_blacklist: "{{ driver_step.early_blacklist | default('') }}"
