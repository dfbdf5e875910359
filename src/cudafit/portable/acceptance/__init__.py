"""The acceptance test for a machine with a GPU, which scripts/accept runs."""
