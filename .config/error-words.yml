---
# What other programs print for each cause, for docs/troubleshooting.md. A test checks that `explain` agrees.
library-missing:
  - "Could not load dynamic library 'libcudnn.so.8'"
  - "ImportError: libcublas.so.10.0: cannot open shared object file"
  - "Cannot dlopen some GPU libraries"
  - "Unable to load any of {libcudnn_ops.so.9.1.0, libcudnn_ops.so.9}"
gpu-memory-exhausted:
  - "No algorithm worked!"
  - "Could not create cudnn handle: CUDNN_STATUS_INTERNAL_ERROR"
  - "CUDA out of memory"
cudnn-version-mismatch:
  - "Loaded runtime CuDNN library: 9.1.0 but source was compiled with: 9.3.0"
  - "cuDNN version incompatibility: PyTorch was compiled against (8, 7, 0) but found runtime version (8, 6, 0)"
  - "CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH"
library-shadowed:
  - "libcusparse.so.12: undefined symbol: __nvJitLinkAddData_12_1"
  - "libtorch_cuda.so: undefined symbol: ncclCommRegister"
library-impostor:
  - "CUDA driver is a stub library"
  - "libcudnn.so.8: file too short"
cpu-only-build:
  - "Torch not compiled with CUDA enabled"
  - "a CUDA-enabled jaxlib is not installed"
gpu-unsupported:
  - "no kernel image is available for execution on the device"
  - "CUDA capability sm_120 is not compatible with the current PyTorch installation"
package-mismatch:
  - "operator torchvision::nms does not exist"
  - "Detected that PyTorch and TorchAudio were compiled with different CUDA versions"
framework-import-failed:
  - "A module that was compiled using NumPy 1.x cannot be run in"
  - "Descriptors cannot be created directly"
  - "'builtin_function_or_method' object has no attribute '_tf_api_names'"
libdevice-missing: ["libdevice not found at ./libdevice.10.bc"]
ptxas-missing: ["No PTX compilation provider is available"]
model-shape-mismatch:
  - "input depth must be evenly divisible by filter depth"
  - "No algorithm worked!"
devices-hidden: ["CUDA error: invalid device ordinal"]
driver-missing:
  - "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver"
  - "Found no NVIDIA driver on your system"
driver-library-mismatch:
  - "Failed to initialize NVML: Driver/library version mismatch"
  - "forward compatibility was attempted on non supported HW"
driver-too-old:
  - "CUDA driver version is insufficient for CUDA runtime version"
  - "The NVIDIA driver on your system is too old"
driver-stuck: ["CUDA initialization: CUDA unknown error - this may be due to an incorrectly set up environment"]
device-permission: ["Failed to initialize NVML: Insufficient Permissions"]
module-build-failed: ["modprobe: FATAL: Module nvidia not found in directory /lib/modules/6.8.0-45-generic"]
secure-boot-blocked: ["could not insert 'nvidia': Key was rejected by service"]
nouveau-loaded: ["The Nouveau kernel driver is currently in use"]
wrong-module-flavor: ["requires use of the NVIDIA open kernel modules"]
gpu-init-failed: ["RmInitAdapter failed!"]
gpu-hardware-fault: ["GPU has fallen off the bus", "uncorrectable ECC error encountered"]
fabric-manager-missing: ["Error 802: system not yet initialized"]
build-not-found: ["No matching distribution found for tensorflow"]
build-tools-missing:
  - "CUDA_HOME environment variable is not set"
  - "Failed to find C compiler"
  - "fatal error: Python.h: No such file or directory"
toolkit-mismatch: ["The detected CUDA version (12.2) mismatches the version that was used to compile"]
host-compiler-unsupported: ["unsupported GNU version! gcc versions later than 12 are not supported!"]
container-runtime-missing: ['could not select device driver "" with capabilities: [[gpu]]']
container-lost-gpu: ["Failed to initialize NVML: Unknown Error"]
shared-memory-too-small: ["DataLoader worker (pid 216) is killed by signal: Bus error"]
apt-key-invalid: ["NO_PUBKEY A4B469963BF863CC"]
apt-source-conflict:
  - "Conflicting values set for option Signed-By regarding source https://developer.download.nvidia.com"
apt-dependency-conflict:
  - "cuda-drivers : Depends: nvidia-driver-440 (>= 440.33.01) but it is not going to be installed"
dpkg-interrupted: ["dpkg was interrupted, you must manually run"]
