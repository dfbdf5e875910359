---
argument_specs:
  main:
    short_description: Install NVLink's subnet manager, which Fabric Manager needs on HGX B200
    options:
      subnet_step:
        description: The subnet step of the plan.
        type: dict
        required: true
