---
argument_specs:
  main:
    short_description: Install packages with the host's package manager
    options:
      packages_names:
        description: The packages, as that package manager names them.
        type: list
        elements: str
        required: true
      packages_access:
        description: The package manager and its settings, from the plan.
        type: dict
        required: true
      packages_replace:
        description: Whether they may downgrade or remove others, as a driver does.
        type: bool
        default: false
