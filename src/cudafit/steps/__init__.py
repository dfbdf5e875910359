"""The steps of a plan: the Component interface, and a file for each step."""
