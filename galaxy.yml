---
namespace: cudafit
name: stack
version: 0.2.0
readme: README.md
authors:
  - The cudafit authors
description: Fit the NVIDIA driver, CUDA and cuDNN to TensorFlow, PyTorch or JAX, prove it, and undo it
license:
  - MIT
tags: [infrastructure, linux, nvidia, cuda, tensorflow, pytorch, jax]
build_ignore: [".[a-z]*", "*/__pycache__", benchmarks, dist, mirror, molecule, reports, tests]
