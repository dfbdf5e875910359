"""Finding known errors in a log of any size, for `cudafit explain`."""
