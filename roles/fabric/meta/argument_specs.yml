---
argument_specs:
  main:
    short_description: Install and start Fabric Manager beside a driver that stays
    options:
      fabric_step:
        description: The fabric step of the plan.
        type: dict
        required: true
