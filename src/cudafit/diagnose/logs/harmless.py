"""Lines that only look alarming, each with the reason. They are patterns as in signatures.py."""

# PyTorch also warns of a GPU that is just one minor version beyond its code, which runs there.
BEYOND_TORCH = "Minimum and Maximum cuda capability supported by this version of PyTorch"
_WITHIN_MAJOR = r"of cuda capability {(\d+)\.\d+}. " + BEYOND_TORCH + r" is ({[\d.]+}) - ({\1\.}"

LINES = {
    "Unable to register <cuDNN|cuFFT|cuBLAS|cuRAND> factory": "Two of TensorFlow's own files register the same plugin.",
    "computation placer already registered": "Two of TensorFlow's own files register the same plugin.",
    "Could not find TensorRT": "TensorRT is optional, and training does not use it.",
    "Cannot dlopen some TensorRT libraries": "TensorRT is optional, and training does not use it.",
    "Could not load dynamic library <lib|>nvinfer": "TensorRT is optional, and training does not use it.",
    "Could not load dynamic library <lib|>cupti": "Only the profiler needs CUPTI.",
    "NUMA node read from SysFS had negative value": "The machine has one NUMA node, and TensorFlow takes that.",
    "could not open file to read NUMA node": "WSL's kernel has no NUMA information, and TensorFlow needs none.",
    "Could not identify NUMA node of platform": "WSL's kernel has no NUMA information, and TensorFlow needs none.",
    "This TensorFlow binary is optimized": "It tells which CPU instructions the build uses.",
    "oneDNN custom operations are on": "It tells that CPU results may differ in the last digits.",
    "All log messages before absl::InitializeLog": "It tells where the log goes.",
    "is not a recognized feature for this target": "LLVM ignores a PTX version flag, and the code is right.",
    "which is older than the ptxas CUDA version": "XLA compiles more slowly, with the same result.",
    "The caller indicates that this is not a failure": "TensorFlow took an algorithm that needs less memory.",
    "Delay kernel timed out": "One timing of XLA's autotuner is less exact.",
    "Unable to initialize backend <tpu|rocm|tpu_driver>": "JAX tries every backend that it knows.",
    "Plan failed with a cudnnException": "PyTorch tries the next cuDNN plan.",
    "nvidia: module verification failed": "The kernel loads the module all the same.",
    "nvidia: <loading out-of-tree module|module license NVIDIA> taints": "Every NVIDIA driver marks the kernel so.",
    "/usr/lib/wsl/lib/libcuda.so.1 is not a symbolic link": "WSL provides copies in place of links, and they work.",
    "Key is stored in legacy trusted.gpg keyring": "apt still accepts the key.",
    _WITHIN_MAJOR: "Code for one compute capability runs on a later one of the same major.",
    "NET/Plugin{\\s?}: <No plugin found|Plugin load|Could not find|Failed to find>": "NCCL needs no such plugin.",
    "libnccl-<net|tuner|profiler>.so": "NCCL's plugins are optional.",
    "NET/IB : No device found": "The machine has no InfiniBand, and NCCL uses sockets.",
    "Failed to open libibverbs.so": "The machine has no InfiniBand, and NCCL uses sockets.",
    "lib<cuda|nvidia-ml>.so{[\\d.]{0,16}}: wrong ELF class": "The driver's 32-bit library was tried, and passed over.",
    "has a minor version mismatch with the version that was used to compile": "The major version is what counts.",
    "but since the APIs are compatible, accepting this combination": "The major version is what counts.",
    "Falling back to using the slow distutils backend": "Without ninja the build is slower, with the same result.",
    "TORCH_CUDA_ARCH_LIST is not set, all archs for visible cards": "It builds for this machine's GPUs.",
    "No CUDA runtime is found, using CUDA_HOME": "A build needs no GPU. Name its targets in TORCH_CUDA_ARCH_LIST.",
    "Some nodes were not assigned to the preferred execution providers": "ONNX Runtime keeps small steps on the CPU.",
    "Failed to load image Python extension: {\\W?}lib<jpeg|png>": "Only torchvision.io needs it.",
}
# Each of these lines is harmless where the log also has the one that follows it here.
EXCUSED_BY = {BEYOND_TORCH: _WITHIN_MAJOR}
XID = "This Xid is a fault of the program that ran, not of the GPU or its driver."
