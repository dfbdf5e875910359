---
# The options that several modules share. scripts/update-docs writes these texts into each DOCUMENTATION, since a
# documentation fragment has another name in a checkout than in a collection.
dead: A run that holds the lease and is known to have ended.
first: >-
  Whether this starts a run. It then waits for other users of the package manager, and may answer with C(resume)
  alone, for M(cudafit.stack.cudafit_dpkg).
index_url: The Python package index.
local: >-
  Whether Ansible runs on this very host. It then cannot reboot it, and the desktop session of whoever runs it defers
  nothing.
local_repo: The content of a cudnn-local-repo file that lies on the controller.
matrix: The version matrix. The action plugin supplies it.
prefix: The directory that holds all stacks.
proxy: The proxy for downloads, with its password.
request: >-
  The checked variables, named without their prefix, as M(cudafit.stack.cudafit_plan_info) returns them. Those that
  are left out have their defaults.
run: The identity of this run, from the plan.
stacks: The records of the stacks, from the plan.
