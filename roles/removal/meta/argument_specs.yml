---
argument_specs:
  main:
    short_description: Remove what the ledger holds and nothing needs
    options:
      removal_step:
        description: The stacks to keep, if any, and whether packages and directories go.
        type: dict
        required: true
      removal_request:
        description: The checked cudafit variables, from the plan.
        type: dict
        required: true
      removal_status:
        description: The status of the proof. Unless it passed, no stack goes.
        type: str
