"""What each cause looks like in the output of frameworks, compilers, installers, containers and the kernel.

A pattern is plain text, in which case, spaces, quotes and line breaks do not count. `<a|b>` offers a choice, and
`{...}` holds a regular expression, in which a class that starts with \\w or \\d also takes line breaks.
"""

from typing import Dict, Iterator, NamedTuple, Optional

from ...model.words import Cause
from .. import codes
from ..codes import HARMLESS, LIKELY, SURE, VAGUE, Code
from . import harmless

# Lines that prove a working driver, and so refute the ones that doubt it.
DRIVER_ANSWERS = "driver-answers"

_CUDA = "<cudart|cublas|cufft|curand|cusolver|cusparse|cudnn|nvrtc|nvjitlink|nvtoolsext|nccl|nvshmem|cufile>"
# NCCL's plugins are optional, and are named libnccl-net.so and the like.
_TOOLKIT_FILE = _CUDA + r"{(?![\s>]*-[\s>]*[nNtTpPeEgG])[\w.*\[\]-]{0,40}}"
_MODULE = r"nvidia{[\w.-]{0,30}}"
_WORD = r"{(?:[^ ]|(?<=>) ){0,160}?}"
_NEAR = r"{[\s\S]{0,160}?}"
_BELOW = r"{[\s\S]{0,500}?}"
_NVIDIA_PACKAGE = r"<nvidia|cuda|libcu{(?:dnn|blas|fft|rand|solver|sparse|da)}>{[\w.+:-]{0,60}}"
_NOT_WSL = r"{(?![\d.\s>-]+-[\s>]*m)}"  # a kernel release that does not go on with -microsoft
_SYMBOL = r"{[\w]{1,120}}"
_NOT_CUDNN = "<cudart|cublas|cufft|curand|cusolver|cusparse|nvrtc|nvjitlink|cupti|cufile>"
_BUILT = (
    "<torch|pytorch|tensorflow|jaxlib|jax-cuda|cupy-cuda|onnxruntime-gpu|cudatoolkit|cudnn|nvidia-cu>"
    r"{(?:vision|audio|-gpu|-cuda|[\w-]{0,20}-cu\d+|\d\dx?[\w-]*)?(?![a-z_-])}"
)
_HEADER = "<Python|cuda|cuda_runtime|cuda_runtime_api|cuda_fp16|cudnn|cublas_v2|cusparse|cusolverDn|curand|nccl>.h"
_NO_RELEASE = "Release <no longer has|does not have> a Release file"
_NUMBER = r"{[:=(\[#]?\s?(\d{1,4})(?![\w.])}"

_PATTERNS = {
    (Cause.GPU_HARDWARE_FAULT, SURE): [
        "fallen off the bus",
        "GPU does not have the necessary power cables",
        "infoROM is corrupted",
        "SXid (PCI{[^\n]{0,40}}Fatal,",
    ],
    (Cause.GPU_HARDWARE_FAULT, LIKELY): ["Unable to determine the device handle for"],
    (Cause.GPU_INIT_FAILED, SURE): [
        "PCI I/O region assigned to your NVIDIA device is invalid",
        "system BIOS may have misconfigured your",
    ],
    (Cause.GPU_INIT_FAILED, LIKELY): [
        "RmInitAdapter failed",
        "rm_init_adapter failed",
        "Cannot initialize GSP firmware RM",
        "Failed to allocate NvKmsKapiDevice",
    ],
    (Cause.GPU_INIT_FAILED, VAGUE): ["NVIDIA probe routine failed for"],
    (Cause.APT_SOURCE_CONFLICT, SURE): [
        f"Conflicting values set for option {_WORD} regarding source {_WORD}<nvidia|cuda>",
        f"is configured multiple times in {_WORD} <and|> {_WORD}<nvidia|cuda>",
        f"file:{{/+}}var/<cuda|cudnn|nvidia|nv-tensorrt|nccl>{_WORD} {_NO_RELEASE}",
        f"compute/<cuda|machine-learning>/repos{_WORD} {_NO_RELEASE}",
    ],
    (Cause.APT_KEY_INVALID, SURE): [
        "NO_PUBKEY <A4B469963BF863CC|F60F4B3D7FA2AF80|97A5D4CB8793F200|05FBB6DA60DF8A40|DDCAE044F796ECB0>",
        f"GPG error: {_WORD}<nvidia|cuda|cudnn>",
        f"OpenPGP signature verification failed: {_WORD}<nvidia|cuda|cudnn>",
        f"<nvidia.|var/cuda|var/cudnn>{_WORD} <InRelease|Release> is not signed",
        f"Failed to fetch {_WORD}nvidia{_WORD} The following signatures",
        "The public <CUDA|cudnn-local-repo>{[\\s\\S]{0,40}} GPG key does not appear to be installed",
        f"Public key for {_NVIDIA_PACKAGE} is not installed",
    ],
    (Cause.MODULE_BUILD_FAILED, SURE): [
        f"/var/lib/dkms/{_MODULE}/{{[\\d.]+}}/build/make.log",
        f"{_MODULE}{_BELOW}Bad return status for module build",
        f"{_MODULE}{_BELOW}Your kernel headers for kernel" + _NOT_WSL,
        f"Your kernel headers for kernel{_BELOW}{_MODULE}",
        f"{_MODULE}{_BELOW}Module build for <kernel|the currently running kernel> {_WORD} was skipped",
        f"dkms autoinstall on {_WORD} {_NEAR} failed for {_MODULE}",
        f"Module {_MODULE} not found in directory" + " /lib/modules/" + _NOT_WSL,
        f"could not insert {_MODULE}: <Exec format error|Invalid module format|Unknown symbol in module>",
        f"{_MODULE}: <version magic|disagrees about version of symbol>",
        "Failed to build the NVIDIA kernel module",
        "The nvidia kernel module was not created",
        "error occurred while performing the step: Building kernel modules",
        "Unable to find the kernel source tree for the currently running kernel",
        f"Missing {_WORD} kernel <headers|modules tree> for module nvidia",
        f"dkms install {_NEAR}{_MODULE}/{_NEAR} exited {{\\d}}",
        f"Building and installing {_MODULE} [FAILED]",
        f"/var/cache/akmods/{_MODULE}/{_WORD}.failed.log",
        f"error processing package nvidia-<dkms|kernel-dkms|kernel-open-dkms>{_NEAR}post-installation script",
    ],
    (Cause.MODULE_BUILD_FAILED, LIKELY): ["FATAL: Module nvidia not found."],
    (Cause.DPKG_INTERRUPTED, SURE): ["dpkg was interrupted"],
    (Cause.APT_DEPENDENCY_CONFLICT, SURE): [
        f"{_NVIDIA_PACKAGE} : <Depends|PreDepends|Conflicts|Breaks>:",
        f"which is also in package <lib|xserver-xorg-video-|>{_NVIDIA_PACKAGE}",
        f"<Depends|Conflicts|Breaks>: <lib|>{_NVIDIA_PACKAGE} {_WORD} {_WORD} but it is not <going|installable>",
        f"nothing provides {_NVIDIA_PACKAGE}",
        f"package {_NVIDIA_PACKAGE} <from|> {_WORD} is filtered out by modular filtering",
        f"filtered out by modular filtering for argument: {_NVIDIA_PACKAGE}",
        f"package <kmod-|>{_NVIDIA_PACKAGE}{_NEAR}but none of the providers can be installed",
        f"package <kmod-|>{_NVIDIA_PACKAGE}{_NEAR}conflicts with",
    ],
    (Cause.SECURE_BOOT_BLOCKED, SURE): [
        f"{_MODULE}: Key was rejected by service",
        f"{_MODULE}: Required key not available",
        "Unable to load the kernel module nvidia.ko" + _BELOW + "key was rejected",
        "kernel module failed to load{[^.]{0,200}}secure boot",
    ],
    (Cause.SECURE_BOOT_BLOCKED, LIKELY): [
        f"could not insert {_MODULE}: Operation not permitted",
        f"{_MODULE}{_BELOW}<unsigned module loading is restricted|Loading of unsigned module is rejected>",
        f"Loading of <unsigned module|module with unavailable key> is rejected{_BELOW}{_MODULE}",
        f"unsigned module loading is restricted{_BELOW}{_MODULE}",
    ],
    (Cause.NOUVEAU_LOADED, SURE): [
        "nouveau, rivafb, nvidiafb or rivatv",
        "is already bound to nouveau",
        "Nouveau kernel driver is currently in use",
    ],
    (Cause.NOUVEAU_LOADED, LIKELY): ["NVIDIA probe routine was not called for", "Kernel driver in use: nouveau"],
    (Cause.NOUVEAU_LOADED, VAGUE): [f"could not insert {_MODULE}: No such device"],
    (Cause.WRONG_MODULE_FLAVOR, SURE): [
        "is not supported by open{(?!\\w)}",
        "does not include the required GPU",
        "requires use of the NVIDIA open kernel modules",
        "Open nvidia.ko is only ready for use on Data Center GPUs",
    ],
    (Cause.WSL_DRIVER_CONFLICT, SURE): [
        "nvidia-container-cli: mount error: file creation failed{[\\s\\S]{0,300}}libnvidia-ml.so.1: file exists",
        f"microsoft-standard{_BELOW}<Module nvidia not found|NVIDIA-SMI has failed because>",
        "Module nvidia not found in directory /lib/modules/{[\\d.]+}-microsoft",
        f"nvidia{_BELOW}<Module build|Your kernel headers> for kernel {{[\\d.-]+}}-microsoft",
    ],
    (Cause.DRIVER_LIBRARY_MISMATCH, SURE): [
        "API mismatch: <the client|the NVIDIA kernel module|this NVIDIA driver component>",
        "does not match DSO version",
        r"libcuda reported version is: {(\d+\.\d+)\.}" + _BELOW + r"kernel reported version is: {\s*(?!\1\.)\d}",
    ],
    (Cause.FABRIC_MANAGER_MISSING, SURE): [
        "Failed to start {[\\s\\S]{0,40}} NVIDIA fabric manager",
        "fabric manager NVIDIA GPU driver interface version",
        "nvidia-fabricmanager.service: Failed with result",
    ],
    (Cause.CONTAINER_RUNTIME_MISSING, SURE): [
        "could not select device driver {[\\s\\S]{0,20}} with capabilities: [[{[^\\]]{0,40}}gpu",
        "<unknown or invalid runtime name:|Unknown runtime specified> nvidia",
        "unresolvable CDI devices nvidia.com",
        "nvidia-container-<runtime|runtime-hook|cli>: <executable file not found|no such file or directory>",
        "Use the NVIDIA Container Toolkit to start this container",
        "failed to discover GPU vendor from CDI",
        "no runtime for nvidia is configured",
        "nvidia-container-cli: initialization error: load library failed",
    ],
    (Cause.CONTAINER_LOST_GPU, LIKELY): ["Failed to initialize NVML: Unknown Error", "NVMLError_Unknown{(?!\\w)}"],
    (Cause.LIBRARY_IMPOSTOR, SURE): [
        "lib<cu|nv>{[\\w]{0,30}}.so{[\\d.]{0,16}}: <invalid ELF header|file too short>",
        "libcuda.so{[\\d.]{0,16}}: undefined symbol: <cudnn|cublas|cusolver|cusparse|cufft|curand>",
        "libcudnn.so{[\\d.]{0,8}}: undefined symbol: cudnn<GetVersion|Create|GetProperty>{(?!\\w)}",
        "<could not find|Cannot load symbol> cudnn<Create|GetVersion|GetProperty> in cudnn DSO",
        "/stubs/libcuda.so{[\\d.]{0,4}}: undefined symbol",
        "always run with libnvidia-ml.so that is installed with your",
    ],
    # Programs that search for the driver try its 32-bit copy too.
    (Cause.LIBRARY_IMPOSTOR, VAGUE): ["libcu<dnn|blas|dart>.so{[\\d.]{0,16}}: wrong ELF class"],
    (Cause.DEVICE_PERMISSION, SURE): [
        "/dev/nvidia{[\\w-]{0,12}}{[^\n]{0,30}}<Permission denied|Operation not permitted>",
        "NVIDIA-SMI has failed because you are not running as an administrator",
    ],
    (Cause.DEVICE_PERMISSION, LIKELY): [
        f"nvidia-container-cli: mount error: write error: {_NEAR}devices.allow",
        "nvidia-container-cli: mount error: failed to add device rules",
    ],
    (Cause.DEVICES_HIDDEN, SURE): [
        r"CUDA_VISIBLE_DEVICES is set to <-1|an empty string>",
        r"""env: CUDA_VISIBLE_DEVICES{=\\?"(?:-1|nodevfiles|none)?\\?"}""",
        "this hides all GPUs from CUDA",
    ],
    (Cause.DEVICES_HIDDEN, VAGUE): ["No CUDA GPUs are available"],
    (Cause.CPU_ONLY_BUILD, SURE): [
        "Torch not compiled with CUDA enabled",
        "a CUDA-enabled jaxlib is not installed",
        "PyTorch is not linked with support for cuda",
        "TensorFlow GPU support is not available on native Windows",
        "is_cuda_build{[,:=]} False",
        "CTranslate2 package was not compiled with CUDA support",
        "provider CUDAExecutionProvider is not in available provider names",
        f"xFormers was built for:{_NEAR}(you have {{[\\d.]+}}+cpu)",
    ],
    (Cause.CPU_ONLY_BUILD, LIKELY): [
        "Unknown backend: gpu requested",
        "Backend cuda is not in the list of known backends",
    ],
    (Cause.CPU_ONLY_BUILD, VAGUE): ["No GPU/TPU found, falling back to CPU"],
    (Cause.DRIVER_TOO_OLD, SURE): [
        "NVIDIA driver on your system is too old",
        "unsatisfied condition: cuda",
        "Possibly insufficient driver version",
        "This container was built for NVIDIA Driver Release",
        "supported by the NVIDIA {[\\d.]+} driver release",
        "libcuda.so{[\\d.]{0,16}}: undefined symbol: cu{[a-mo-z]}",
        "undefined symbol: nvmlDevice",
    ],
    (Cause.DRIVER_MISSING, SURE): ["kernel driver does not appear to be running on this host"],
    (Cause.DRIVER_MISSING, LIKELY): [
        "couldn{\\W{0,3}}t communicate with the NVIDIA driver",
        "Found no NVIDIA driver on your system",
        "lib<cuda|nvidia-ml>.so.1: cannot open shared object file",
        "<Could not load dynamic library|dlerror:> nvcuda.dll",
        "nvidia-smi: <command not found|not found>",
        "Command nvidia-smi not found",
        "nvidia-smi is not recognized as",
        "NVIDIA Driver was not detected",
        "NVIDIA driver is not loaded",
        "nvidia-container-cli: initialization error: driver <error|rpc error>",
        "couldn{\\W{0,3}}t find <libnvidia-ml.so|nvml.dll> library",
        "WSL environment detected but no adapters were found",
        "failed to load the NVIDIA kernel module",
        "no NVIDIA GPU device is present",
        "NVRM: No NVIDIA GPU found",
        "No visible GPU devices",
    ],
    (Cause.DRIVER_MISSING, VAGUE): [
        "Could not find cuda drivers on your machine",
        "deserialize object on a CUDA device but torch.cuda.is_available() is False",
        "{(?m:^)\\W*}No devices were found",
    ],
    (Cause.CUDNN_VERSION_MISMATCH, SURE): [
        "Loaded runtime CuDNN library",
        "cuDNN version incompatibility",
        "libcudnn_{[\\w.]{1,40}}: undefined symbol",
        "version libcudnn{[\\w.]{1,40}} not <found|defined>",
        "undefined symbol: cudnn{\\w+}, version libcudnn",
        "Outdated cuDNN installation found",
        "Found cuDNN version {[\\d.]+}, but JAX was built against",
        "cuDNN version {[\\d.]+} is not compatible with devices",
        "Could not locate cudnn{[\\w]{0,30}}{[\\s\\S]{0,60}}Error code 127",
        "Could not load symbol cudnn{\\w+}. Error code 127",
    ],
    (Cause.LIBRARY_SHADOWED, SURE): [
        "undefined symbol: __nvJitLink",
        f"undefined symbol: {_SYMBOL}, version lib{_NOT_CUDNN}",
        f"symbol {_SYMBOL}{{,?}} version lib{_NOT_CUDNN}{{[\\w.]{{0,20}}}} not defined in file",
        f"version lib{_NOT_CUDNN}{{[\\w.]{{0,20}}}} not found",
        "undefined symbol: <nccl|cupti|nvshmem>",
        "Outdated <CUDA|cuBLAS|cuFFT|cuPTI|cuSOLVER|cuSPARSE> installation found",
        "Found <CUDA|cuBLAS|cuFFT|cuPTI|cuSOLVER|cuSPARSE> version {[\\d.]+}, but JAX was built against",
    ],
    (Cause.PACKAGE_MISMATCH, SURE): [
        "operator <torchvision|torchaudio>::{[\\w]{1,60}} does not exist",
        "Detected that PyTorch and {[\\w]{1,30}} were compiled with different CUDA",
        "Couldn{\\W{0,3}}t load custom C++ ops",
        "xFormers can{\\W{0,3}}t load C++/CUDA extensions",
        "Configured CUDA binary not found at",
        "Could not find the bitsandbytes CUDA binary at",
        "Required library version not found: libbitsandbytes_cuda",
        # C++ names in the namespaces of PyTorch and TensorFlow, as the linker spells them.
        "undefined symbol: _Z{[a-z]{1,5}}<2at|3c10|5torch|6caffe2|10tensorflow|3tsl>",
        "undefined symbol: <aoti_torch_|torch_library_|THP>",
        "lib<torch_cuda_cu|torch_cuda_cpp|c10_cuda|torch_cuda>.so: cannot open shared object file",
        "JAX plugin {[\\w]{1,30}} version {[\\w.]+} is installed, but it is not compatible with the installed jaxlib",
    ],
    (Cause.PACKAGE_MISMATCH, LIKELY): ["partially initialized module torchvision has no attribute extension"],
    (Cause.BUILD_NOT_FOUND, SURE): [
        f"No matching distribution found for {_BUILT}",
        f"Could not find a version that satisfies the requirement {_BUILT}",
        f"there is no version of {_BUILT}",
        f"Because {_BUILT}{_WORD} has no wheels with a matching",
        f"packages are not available from current channels:{_NEAR}- {_BUILT}",
        f"ResolvePackageNotFound:{_NEAR}- {_BUILT}",
        f"{_BUILT}{{[^\\n]{{0,60}}}} does not exist (perhaps a typo or a missing channel)",
        "tensorflow-gpu package has been removed",
    ],
    (Cause.TOOLKIT_MISMATCH, SURE): [
        ") mismatches the version that was used to compile",
        "does not match the version torch was compiled with {[\\d.]+}, unable to compile",
        "Cuda extensions are being compiled with a version of Cuda that does not match",
        "FlashAttention is only supported on CUDA",
        "CUDA compiler and CUDA toolkit headers are incompatible",
    ],
    (Cause.HOST_COMPILER_UNSUPPORTED, SURE): [
        "unsupported <GNU|clang|Microsoft Visual Studio> version!",
        "is greater than the maximum required version by CUDA",
        f"std_function.h{_NEAR}parameter packs not expanded with",
    ],
    (Cause.BUILD_TOOLS_MISSING, SURE): [
        "CUDA_HOME environment variable is not set",
        "CUDA_HOME does not exist, unable to compile CUDA op",
        "CUDA was not found on the system, please set the CUDA_HOME",
        f"No such file or directory: {_WORD}nvcc",
        "nvcc: <command not found|not found|No such file or directory>",
        "Command nvcc not found",
        "Could not find nvcc",
        "No CMAKE_CUDA_COMPILER could be found",
        "Failed to find C compiler",
        "No working C++ compiler found",
        "Ninja is required to load C++ extensions",
        "cannot execute cc1plus",
        "libcuda.so cannot found",
        "cannot find -l<cudart|cudnn|cublas|cuda|cusparse|cusolver|curand|cufft|nvrtc|nccl>",
        f"error: {_HEADER}: No such file or directory",
        f"cannot open source file {_HEADER}",
    ],
    (Cause.BUILD_TOOLS_MISSING, LIKELY): [
        "was requested, but nvcc was not found",
        "Failed to preprocess host compiler properties",
        "CUDA Toolkit not found",
    ],
    (Cause.SHARED_MEMORY_TOO_SMALL, SURE): [
        "Error while creating shared memory segment",
        "failed to extend /dev/shm/",
        "insufficient shared memory (shm)",
        "workers are out of shared memory",
        "unable to write to file {\\W}/torch_",
        "unable to allocate shared memory(shm) for file",
    ],
    (Cause.SHARED_MEMORY_TOO_SMALL, LIKELY): ["DataLoader worker (pid {\\d+}) is killed by signal: Bus error"],
    (Cause.LIBRARY_MISSING, SURE): [
        f"lib{_TOOLKIT_FILE}: cannot open shared object file",
        "libcusparseLt.so{[\\d.]{0,8}}: cannot open shared object file",
        "libcuda.so: cannot open shared object file",
        f"Could not load dynamic library {_CUDA}{{[\\d_]{{3,9}}}}.dll",
        f"Could not <locate|load library|find> <{_CUDA[1:-1]}|zlibwapi>{{[\\w]{{0,30}}}}.dll",
        f"<lib|>{_TOOLKIT_FILE} <is not found or cannot be loaded|not found in the system path>",
        f"Error loading {_NEAR}{_CUDA}{{[\\w]{{0,30}}}}.dll or one of its dependencies",
        "Unable to load any of {\\W}<lib|>cudnn",
        "Unable to load <cuDNN|cuBLAS|cuFFT|cuSOLVER|cuSPARSE|CUDA>. Is it installed",
        "nvrtc: error: failed to open <lib|>nvrtc-builtins",
        f"t open CUDA library <lib|>{_CUDA}",
    ],
    (Cause.LIBRARY_MISSING, LIKELY): [
        f"Could not load dynamic library lib{_CUDA}.so",  # as people quote it, without the loader's reason
        "Cannot dlopen some GPU libraries",
        "Cannot dlopen all CUDA libraries",
        "Failed to create CUDAExecutionProvider",
        "LoadLibrary failed with error 126{[\\s\\S]{0,400}?}onnxruntime_providers_cuda.dll",
        "CUDA Setup failed despite GPU being available",
        "Invalid handle. Cannot load symbol cu",
    ],
    (Cause.LIBRARY_MISSING, VAGUE): ["DNN library <initialization failed|is not found>"],
    (Cause.GPU_UNSUPPORTED, SURE): [
        "not built with CUDA kernel binaries compatible with compute capability",
        "is not compatible with the current PyTorch installation",
        "PyTorch no longer supports this GPU",
        "minimum required Cuda capability is",
        harmless.BEYOND_TORCH,
        "Unknown CUDA arch ({[\\d.]+}",
        "Bfloat16 is only supported on GPUs with compute capability of at least",
        "FlashAttention only supports Ampere GPUs or newer",
        "too old to be supported by the triton GPU compiler",
        "invalid value for --gpu-architecture",
        "GPU with PyTorch, please check the instructions at",
        "CUBLAS_STATUS_ARCH_MISMATCH",
        "Unsupported gpu architecture",
        "supported through the NVIDIA {[\\w.]+} Legacy drivers",
        "ignoring the legacy GPU",
        "is not defined for option gpu-name",
    ],
    # TensorFlow's element-wise kernels, whose PTX the driver has refused just before.
    (Cause.GPU_UNSUPPORTED, LIKELY): [f"cuLaunchKernel(function, gridX{_NEAR}failed with CUDA_ERROR_INVALID_HANDLE"],
    (Cause.LIBDEVICE_MISSING, SURE): [
        "libdevice not found at",
        "Can{\\W{0,3}}t find libdevice directory",
        "libdevice is required by this HLO module but was not found",
    ],
    (Cause.PTXAS_MISSING, SURE): [
        "No PTX compilation provider is available",
        "Couldn{\\W{0,3}}t find a suitable version of <ptxas|nvlink>",
        "Failed to launch ptxas",
        "Cannot find ptxas",
    ],
    (Cause.PTXAS_MISSING, LIKELY): [
        "Can{\\W{0,3}}t find ptxas binary",
        "Couldn{\\W{0,3}}t invoke <ptxas|nvlink>",
        "Couldn{\\W{0,3}}t get ptxas</nvlink|> version",
        "ptxas too old",
        f"ptxas{_NEAR}Unsupported .version",
        "ptxas does not support CC",
    ],
    (Cause.GPU_MEMORY_EXHAUSTED, SURE): [
        "CUDA <out of memory|error: out of memory>",
        "CUDA runtime implicit initialization on GPU:{\\d+} failed. Status: out of memory",
        "CUBLAS_STATUS_ALLOC_FAILED",
        f"OOM when allocating tensor{_NEAR}<device:GPU|allocator GPU|/gpu:>",
        r"Allocator (GPU_{\d+}_bfc) ran out of memory trying to allocate {[\d.]+\w+} (rounded",
        "RESOURCE_EXHAUSTED: Out of memory while trying to allocate",
        "Dst tensor is not initialized",
        "cupy.cuda.memory.OutOfMemoryError",
        "<cudaMalloc failed:|CUDA failed with error> out of memory",
        "is less than desired GPU memory utilization",
        "maximum number of tokens that can be stored in KV cache",
        "No available memory for the cache blocks",
        "larger than the available KV cache memory",
        f"AllocateRawInternal{_NEAR}Failed to allocate memory for requested buffer",
    ],
    (Cause.GPU_MEMORY_EXHAUSTED, VAGUE): [
        "No algorithm worked!",
        "Failed to get convolution algorithm",
        f"ResourceExhaustedError{_NEAR}failed to allocate memory",
        "CUBLAS_STATUS_NOT_INITIALIZED",
        "Blas <GEMM|SGEMM|xGEMM|GEMV> launch failed",
        "Unable to find a valid cuDNN algorithm",
        "<GET|FIND> was unable to find an engine",
    ],
    (Cause.MODEL_SHAPE_MISMATCH, SURE): [
        "input depth must be evenly divisible by filter depth",
        "Depth of input must be a multiple of depth of filter",
        "is not a multiple of input depth of filter",
        "input and filter must have the same <in_depth|depth>",
        "Fused conv implementation does not support grouped convolutions",
        "match the filter input depth of",
        "conv{\\w{0,20}} is incompatible with the layer: expected axis {-?\\d} of input shape",
        "expected input{\\[[\\d, ]+\\]} to have {\\d+} channels, but got",
        "feature dimension size divided by feature_group_count must equal",
    ],
    (Cause.MODEL_SHAPE_MISMATCH, VAGUE): ["No algorithm worked!"],
    (Cause.FRAMEWORK_IMPORT_FAILED, SURE): [
        "compiled using NumPy 1.x cannot be run in",
        "Descriptors cannot <not|> be created directly",
        "numpy.dtype size changed, may indicate binary incompatibility",
        "version <GLIBCXX|CXXABI|GLIBC>_{[\\d.]+} not found",
        "undefined symbol: iJIT_",
        "builtin_function_or_method object has no attribute _tf_api_names",
    ],
    (Cause.FRAMEWORK_IMPORT_FAILED, LIKELY): ["_ARRAY_API not found", "RuntimeError: Numpy is not available"],
    (Cause.FRAMEWORK_IMPORT_FAILED, VAGUE): [f"ImportError: {_NEAR}.so{{[\\d.]{{0,12}}}}: undefined symbol"],
    (DRIVER_ANSWERS, SURE): [
        "Created <TensorFlow|> device <(|>/<job:localhost/replica:0/task:0/|>device:GPU",
        "successful NUMA node read from SysFS",
        "could not open file to read NUMA node",
        "Cannot dlopen some GPU libraries",
        "Loaded cuDNN version",
        "PhysicalDevice(name={.}/physical_device:GPU",
    ],
}


class Signature(NamedTuple):
    pattern: str
    code: Optional[Code]
    numbered: Optional[Dict[int, Code]] = None  # where the pattern's group holds an error number
    why_harmless: str = harmless.XID


def _signatures() -> Iterator[Signature]:
    for (cause, weight), patterns in _PATTERNS.items():
        yield from (Signature(pattern, Code(cause, weight)) for pattern in patterns)
    for table in (codes.CUDA, codes.CUDNN, codes.NVML):
        yield from (Signature(spelling, code) for code in table.values() for spelling in code.spellings)
    ending = "<code|number|no.|> " + _NUMBER
    for pattern, table in (
        ("CUDA error " + ending, codes.CUDA),
        ("CUDA failure " + ending, codes.CUDA),
        ("CUDA runtime error " + ending, codes.CUDA),
        ("CUDA driver error " + ending, codes.CUDA),
        ("cudaError_t " + ending, codes.CUDA),
        ("CUresult " + ending, codes.CUDA),
        (
            "cuInit{(?:\\(0?\\))?[: ]*}<returned|failed|failed with|UNKNOWN ERROR|error|err> <error|> " + ending,
            codes.CUDA,
        ),
        ("cudaGetDeviceCount{(?:\\(\\))?[:. ]*}<returned|failed|failed with|> <error|> " + ending, codes.CUDA),
        ("<nvcuda|cudart|cuda driver library> init failure " + ending, codes.CUDA),
        ("cuDNN <error|failure|status|returned> " + ending, codes.CUDNN),
        ("NVML <error|return code|returned> " + ending, codes.NVML),
        ("nvml <vram|> init failure " + ending, codes.NVML),
        ("NVRM: Xid ({[^)]{0,60}}){:?} " + _NUMBER, codes.XID),
    ):
        yield Signature(pattern, None, table)
    yield from (Signature(pattern, Code(HARMLESS), why_harmless=why) for pattern, why in harmless.LINES.items())


SIGNATURES = list(_signatures())
