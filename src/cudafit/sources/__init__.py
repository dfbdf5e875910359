"""Where a CUDA toolkit and a cuDNN come from: the LibrarySource interface, and a file for each source."""
