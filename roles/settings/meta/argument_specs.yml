---
argument_specs:
  main:
    short_description: Set the driver's module parameters and persistence mode
    options:
      settings_step:
        description: The settings step of the plan.
        type: dict
        required: true
