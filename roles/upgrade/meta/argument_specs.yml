---
argument_specs:
  main:
    short_description: Plan a rolling upgrade, as the first play of playbooks/upgrade.yml
    options: {}
