"""The changes to a host for which Ansible has no module."""
