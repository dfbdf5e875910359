---
argument_specs:
  main:
    short_description: Prove each stack with its real framework
    options:
      verify_stacks:
        description: The records of the stacks, from the plan.
        type: list
        elements: dict
        required: true
      verify_deferred:
        description: Whether a change of driver waits.
        type: bool
        required: true
      verify_request:
        description: The checked cudafit variables, from the plan.
        type: dict
        required: true
