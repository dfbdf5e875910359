"""A plan while it is being made, and the questions that it may ask of the sources."""
