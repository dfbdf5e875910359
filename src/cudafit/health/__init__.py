"""The health check that a farm node runs by itself."""
