---
argument_specs:
  main:
    short_description: Write the snippet for login shells
    options:
      profile_step:
        description: The profile step of the plan.
        type: dict
        required: true
      profile_request:
        description: The checked cudafit variables, from the plan.
        type: dict
