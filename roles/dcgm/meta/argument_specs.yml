---
argument_specs:
  main:
    short_description: Install DCGM and its exporter, and start them
    options:
      dcgm_step:
        description: The dcgm step of the plan.
        type: dict
        required: true
