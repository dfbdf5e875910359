"""Which release, build, driver and cuDNN fit a host. All of it is pure functions."""
