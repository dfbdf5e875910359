"""Changes to an environment of the user's own, by its owner: `cudafit fix`, and `cudafit uninstall --python`."""
