---
argument_specs:
  main:
    short_description: Fill a mirror with what the hosts' plans need. It takes the variables of the cudafit role
    options: {}
