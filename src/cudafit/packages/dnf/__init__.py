"""dnf and rpm, on RHEL, Rocky and Alma."""
