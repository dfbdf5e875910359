---
argument_specs:
  main:
    short_description: Guard the driver against unattended upgrades, and install the health check
    options:
      health_step:
        description: The health step of the plan.
        type: dict
        required: true
