---
cudafit_frameworks:
  - tensorflow==2.16.1

# Named, so that a source that is down fails the run, and no node differs from the others.
cudafit_source: nvidia
cudafit_driver_source: nvidia

cudafit_require_gpu: true
cudafit_health: true
cudafit_toolkit: runtime

# A profile would shadow the libraries in users' own wheels, and jobs have their GPUs to themselves.
cudafit_profile: none
cudafit_memory_growth: false
