---
argument_specs:
  main:
    short_description: Have nvidia-ctk write the CDI file for containerd and Podman
    options:
      cdi_step:
        description: The cdi step of the plan.
        type: dict
        required: true
