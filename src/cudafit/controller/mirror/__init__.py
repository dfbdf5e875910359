"""Filling the mirror for hosts that have no network."""
