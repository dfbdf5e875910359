---
# Shared machines on which people log in and compile: the full toolkit, and a profile for everyone.
cudafit_frameworks:
  - tensorflow==2.16.1
