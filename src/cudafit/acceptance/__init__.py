"""scripts/accept: the test for a machine with a GPU. It runs on Python 3.6 with the standard library alone."""
