"""Files, processes, downloads and the other services of the machine that cudafit runs on."""
