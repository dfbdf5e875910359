"""The commands that need only Python 3.6: those of cudafit.pyz, and the acceptance test."""
