"""The planners of an install, a removal and a repair. All are pure functions."""
