"""The typed records that all other code passes around, and the codec that turns them into JSON."""
