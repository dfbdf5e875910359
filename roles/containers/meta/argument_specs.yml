---
argument_specs:
  main:
    short_description: Install NVIDIA's container toolkit, and tell Docker of it
    options:
      containers_step:
        description: The containers step of the plan.
        type: dict
        required: true
