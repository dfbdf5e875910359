---
# What frameworks and GPUs need. Which package versions exist is read from each source at run time.
# To extend it, copy the file and name the copy in cudafit_matrix.

# `also` names the systems that count as this one: by ID:VERSION_ID, or by the base and codename that they declare.
# `glibc` is for hosts that are only described. Without a `repo`, cudafit installs no system packages.
# apt: `sha256` is that of cuda-keyring_1.1-1_all.deb for x86_64. Else the key's `fingerprint` vouches for the package.
# dnf: `key` is the signing key's file, with its `fingerprint`, or its `sha256` less any Version line.
systems:
  "ubuntu:18.04":
    {repo: ubuntu1804, glibc: "2.27", also: ["ubuntu:bionic", "linuxmint:19"],
     fingerprint: &key_of_2022 EB693B3035CD5710E231E123A4B469963BF863CC}
  "ubuntu:20.04":
    {repo: ubuntu2004, glibc: "2.31", also: ["ubuntu:focal", "linuxmint:20", "pop:20.04"], fingerprint: *key_of_2022,
     sha256: cf5ca9853118b9fb2b78dd2708786e1eb5ab14e39d8738539281429428eb4efe}
  "ubuntu:22.04":
    {repo: ubuntu2204, glibc: "2.35", also: ["ubuntu:jammy", "linuxmint:21", "pop:22.04"], fingerprint: *key_of_2022,
     sha256: d93190d50b98ad4699ff40f4f7af50f16a76dac3bb8da1eaaf366d47898ff8df}
  "ubuntu:24.04":
    {repo: ubuntu2404, glibc: "2.39", also: ["ubuntu:noble", "linuxmint:22", "pop:24.04"], fingerprint: *key_of_2022,
     sha256: d2a6b11c096396d868758b86dab1823b25e14d70333f1dfa74da5ddaf6a06dba}
  "ubuntu:26.04":
    {repo: ubuntu2604, also: ["ubuntu:resolute"], fingerprint: 14BAFBC7562AD710CA04E69905FBB6DA60DF8A40,
     sha256: f7f474b5f6a4adf987aa587920df00e713285958ef6a913dda1945a544a3099e}
  "debian:11": {repo: debian11, glibc: "2.31", also: ["debian:bullseye"], fingerprint: *key_of_2022}
  "debian:12":
    {repo: debian12, glibc: "2.36", also: ["debian:bookworm"], fingerprint: *key_of_2022,
     sha256: e7f219eab6fe4819cdb5c15b98233dc3420302d9c00883219cd3d896857cf48d}
  "debian:13":
    {repo: debian13, glibc: "2.41", also: ["debian:trixie"], fingerprint: 02182E60104FCDC26EAE1B8597A5D4CB8793F200,
     sha256: dd28f1f6ba0038180d6b23f846cefca1e3de4c9327751665241370bacea452a1}
  "centos:7": {glibc: "2.17", also: ["rhel:7"]}
  "rhel:8":
    {repo: rhel8, manager: dnf, streams: true, glibc: "2.28", also: ["rocky:8", "almalinux:8", "centos:8"],
     key: D42D0685.pub, fingerprint: &rpm_key_of_2022 610C7B14E068A878070DA4E99CD0A493D42D0685}
  "rhel:9":
    {repo: rhel9, manager: dnf, streams: true, glibc: "2.34", also: ["rocky:9", "almalinux:9", "centos:9"],
     key: D42D0685.pub, fingerprint: *rpm_key_of_2022}
  "rhel:10":
    {repo: rhel10, manager: dnf, glibc: "2.39", also: ["rocky:10", "almalinux:10", "centos:10"],
     key: CDF6BA43.pub, sha256: afbea87d3b979b3788ef34223aeeb323ade481128e2c133723ae99b8a51368bb}

# The ids of the keys that sign NVIDIA's repositories, and of the one that it retired in April 2022.
keys:
  current: [A4B469963BF863CC, 05FBB6DA60DF8A40, 97A5D4CB8793F200]
  retired: [F60F4B3D7FA2AF80]

cuda:
  least_driver: {"10": "418.39", "10.2": "440.33", "11": "450.80.02", "12": "525.60.13", "13": "580"}
  # The driver branch that came with each toolkit. An older driver cannot compile that toolkit's PTX.
  own_branch: {"10.1": 418, "11.0": 450, "11.1": 455, "11.2": 460, "11.8": 520, "12.1": 530, "12.2": 535, "12.3": 545,
               "12.4": 550, "12.5": 555, "12.6": 560, "12.8": 570, "12.9": 575, "13.0": 580, "13.1": 590, "13.2": 595,
               "13.3": 610}
  # No later toolkit can stand in for these: 10.2 renamed the runtime, and 11.1 replaced libcusolver.so.10.
  exact: ["10.1", "11.0"]
  # The newest gcc that nvcc accepts, from each release on. Read from the toolkits' crt/host_config.h from 11.7 on.
  newest_gcc: {"11.0": 9, "11.1": 10, "11.7": 11, "12.0": 12, "12.4": 13, "12.8": 14, "13.0": 15, "13.4": 16}
  # Each release of cuda-compat: its own driver branch, and the branches of an earlier CUDA major on which it runs.
  # NVIDIA's container images state those in NVIDIA_REQUIRE_CUDA.
  compat:
    "12.4": {branch: 550, drivers: [470]}
    "12.6": {branch: 560, drivers: [470]}
    "12.8": {branch: 570, drivers: [470]}
    "13.0": {branch: 580, drivers: [535, 550, 570, 575]}
    "13.1": {branch: 590, drivers: [535, 570]}
    "13.2": {branch: 595, drivers: [535, 570]}
  # The names of the data-centre GPUs, the only ones on which cuda-compat works.
  data_centre: '^(?!.*(GeForce|Quadro|RTX|TITAN)).*\b(Tesla|P100|V100S?|T4G?|A(2|10G?|16|30|40|[18]00)|L(2|4|20|40S?)|G?H(20|[128]00)|G?B[123]00)\b'

# Oldest first. A GPU belongs to the last generation whose `from` its compute capability reaches.
generations:
  - {name: Kepler, from: "3.5", module: proprietary, max_branch: 470, cuda_below: "12", cudnn_below: "8.8"}
  - {name: Maxwell, from: "5.0", module: proprietary, max_branch: 580, cuda_below: "13", cudnn_below: "9.11"}
  - {name: Pascal, from: "6.0", module: proprietary, max_branch: 580, cuda_below: "13", cudnn_below: "9.11"}
  - {name: Volta, from: "7.0", module: proprietary, max_branch: 580, cuda_below: "13", cudnn_below: "9.11"}
  - {name: Turing, from: "7.5"}
  - {name: Ampere, from: "8.0", cuda_from: "11.0"}
  - {name: Ampere, from: "8.6", cuda_from: "11.1"}
  - {name: Ada, from: "8.9", cuda_from: "11.8"}
  - {name: Hopper, from: "9.0", cuda_from: "11.8"}
  - {name: Blackwell, from: "10.0", module: open, cuda_from: "12.8", cudnn_from: "9.7"}

# Compute capability by PCI device id, which is known before any driver is there. Each entry holds from its id to
# the next. Derived from the chip names in the PCI ID Repository (pci-ids.ucw.cz); "2.0" stands for all before Kepler.
pci_devices:
  {"0000": "2.0", "0fa0": "3.0", "1000": "3.5", "102d": "3.7", "102e": "3.5", "1040": "2.0", "1180": "3.0",
   "1200": "2.0", "1280": "3.5", "1340": "5.0", "13be": "5.2", "15c0": "6.0", "1600": "5.2", "1700": "6.0",
   "1740": "5.0", "17c0": "5.2", "1b00": "6.1", "1d80": "7.0", "1e00": "7.5", "2080": "8.0", "2180": "7.5",
   "2200": "8.6", "2300": "9.0", "2400": "8.6", "2680": "8.9", "2900": "10.0", "2b80": "12.0", "3180": "10.0"}

# Compute capability by product name, for a name that gpu_models.yml lacks. The first pattern that matches holds.
gpu_names:
  - ['\bThor\b', "11.0"]
  - ['\bOrin\b', "8.7"]
  - ['\bXavier\b|Jetson-AGX', "7.2"]
  - ['\bTX2\b', "6.2"]
  - ['Jetson (Nano|TX1)', "5.3"]
  - ['\bGB10\b|DGX Spark', "12.1"]
  - ['RTX ?50[5-9]0|RTX PRO|Blackwell', "12.0"]
  - ['\bG?B[123]00\b', "10.0"]
  - ['\bG?H(20|100|200|800)[LB]?\b|Hopper', "9.0"]
  - ['RTX ?40[5-9]0|\bL(2|4|20|40[SG]?)\b|\bAda\b', "8.9"]
  - ['RTX ?(30[5-9]0|2050)|RTX A\d+|\bA(2|10[GM]?|16|40)\b', "8.6"]
  - ['\bA(30|100|800)[A-DTX]?\b|Ampere', "8.0"]
  - ['RTX ?20[6-8]0|GTX ?16\d0|Quadro RTX|TITAN RTX|\bT(4G?|[4-6]00|550|1[02]00|2000)\b|Turing', "7.5"]
  - ['\bG?V100[DSX]{0,2}\b|TITAN V\b|Volta', "7.0"]
  - ['\bG?P100\b', "6.0"]
  - ['GTX? ?10[1-8]0|TITAN Xp|TITAN X .Pascal|\bP(4|6|40|[4-6][02]0|[1-6][02]00)\b|Pascal', "6.1"]
  - ['GTX ?9[5-8]0\b|TITAN X\b|\bM(4|6|40|60|[2456]000)\b|Maxwell', "5.2"]
  - ['GTX ?7(45|50 Ti)\b|\bM10\b|\bK(620|1200|2200)\b', "5.0"]
  - ['\bK80\b', "3.7"]
  - ['\bK(20|40)[cmstX]*\b|GTX ?780\b|GTX TITAN|Kepler', "3.5"]
  - ['GTX ?(6[5-9]0|7[67]0)\b|\bK10\b', "3.0"]

driver:
  # With cudafit_driver: auto, a long-term branch that fits comes before a newer one.
  long_term: [580]
  open_from: 560
  # Ways to install a driver, best first. All of `packages` must exist at one driver version.
  #   {branch}  the branch; {open} is '-open' for open modules and nothing for proprietary ones
  #   module    the scheme serves this flavour alone
  #   desktop   it has the display driver. A host with a screen takes only these, and any other none of them
  #   also      added where the source has it at that version
  #   apart     added where the source has it, at a version of its own
  #   signed    prebuilt modules for each {kernel}, which Secure Boot accepts; no DKMS
  #   pinning   installed first, where the source has it, to select the branch
  schemes:
    ubuntu:
      nvidia:
        - packages: ["nvidia-dkms-{branch}{open}", "libnvidia-compute-{branch}"]
          also: ["nvidia-utils-{branch}", "nvidia-compute-utils-{branch}", nvidia-persistenced]
        - packages: ["nvidia-dkms{open}", libnvidia-compute]
          also: [nvidia-utils, nvidia-persistenced]
          pinning: "nvidia-driver-pinning-{branch}"
        - {packages: ["cuda-drivers-{branch}"], module: proprietary, desktop: true}
        - {packages: ["nvidia-open-{branch}"], module: open, desktop: true}
        - &cuda_drivers
          {packages: [cuda-drivers], module: proprietary, desktop: true, pinning: "nvidia-driver-pinning-{branch}"}
        - &nvidia_open
          {packages: [nvidia-open], module: open, desktop: true, pinning: "nvidia-driver-pinning-{branch}"}
      distro:
        - packages: ["nvidia-headless-{branch}-server{open}", "nvidia-utils-{branch}-server"]
        - packages: ["nvidia-headless-{branch}{open}", "nvidia-utils-{branch}"]
        - {packages: ["nvidia-driver-{branch}{open}"], desktop: true}
        - {packages: ["nvidia-driver-{branch}-server{open}"], desktop: true}
        - packages: ["nvidia-headless-no-dkms-{branch}-server{open}", "nvidia-utils-{branch}-server"]
          signed: "linux-modules-nvidia-{branch}-server{open}-{kernel}"
        - packages: ["nvidia-headless-no-dkms-{branch}{open}", "nvidia-utils-{branch}"]
          signed: "linux-modules-nvidia-{branch}{open}-{kernel}"
        - packages: ["nvidia-driver-{branch}{open}"]
          signed: "linux-modules-nvidia-{branch}{open}-{kernel}"
          desktop: true
        - packages: ["nvidia-driver-{branch}-server{open}"]
          signed: "linux-modules-nvidia-{branch}-server{open}-{kernel}"
          desktop: true
    debian:
      nvidia:
        - packages: ["nvidia-kernel{open}-dkms", nvidia-driver-cuda]
          also: [nvidia-persistenced]
          pinning: "nvidia-driver-pinning-{branch}"
        - {packages: ["nvidia-kernel{open}-dkms", libcuda1, nvidia-smi], also: [nvidia-persistenced]}
        - *cuda_drivers
        - *nvidia_open
      distro:
        - {packages: ["nvidia{open}-kernel-dkms", libcuda1, nvidia-smi], apart: [nvidia-persistenced]}
        - packages: ["nvidia{open}-kernel-dkms", libcuda1, nvidia-smi, nvidia-driver]
          apart: [nvidia-persistenced]
          desktop: true
        - packages: ["nvidia-tesla-{branch}-kernel-dkms", "libnvidia-tesla-{branch}-cuda1", "nvidia-tesla-{branch}-smi"]
          also: ["libnvidia-tesla-{branch}-cfg1"]
          apart: [nvidia-persistenced]
          module: proprietary
        - packages: ["nvidia-tesla-{branch}-kernel-dkms", "libnvidia-tesla-{branch}-cuda1", "nvidia-tesla-{branch}-smi",
                     "nvidia-tesla-{branch}-driver"]
          apart: [nvidia-persistenced]
          module: proprietary
          desktop: true
    rhel:
      nvidia:
        - {packages: [kmod-nvidia-open-dkms, nvidia-driver-cuda], module: open}
        - {packages: [kmod-nvidia-latest-dkms, nvidia-driver-cuda], module: proprietary}
        - {packages: [kmod-nvidia-open-dkms, nvidia-driver-cuda, nvidia-driver], module: open, desktop: true}
        - {packages: [kmod-nvidia-latest-dkms, nvidia-driver-cuda, nvidia-driver], module: proprietary, desktop: true}
      distro: []

# Facts that the frameworks' wheels do not state. Each rule holds for the releases that `for` matches.
tensorflow_rules:
  # The cuDNN minor version that a build demands at its first convolution. Wheels carry the header from 2.16.
  - {for: "<2.4", cudnn: "7.6"}
  - {for: "==2.4.*", cudnn: "8.0"}
  - {for: ">=2.5,<2.12", cudnn: "8.1"}
  - {for: ">=2.12,<2.15", cudnn: "8.6"}
  - {for: "==2.15.*", cudnn: "8.9"}
  # What users report on GPUs of one compute capability, as in tensorflow/tensorflow#99592 and #112272.
  - {for: "<2.23", capability: "12.0",
     fails: "on RTX 50 cards, eager operations such as Cast and Mul fail with CUDA_ERROR_INVALID_PTX or INVALID_HANDLE"}
  # Upper bounds that the releases need and do not all declare.
  - {for: "<2.18", bounds: ["numpy<2"]}
  # On import, TensorFlow sets an attribute on numpy.issubdtype, which NumPy 2.6 does not allow.
  - {for: ">=2.20,<2.23", bounds: ["numpy<2.6"]}
  - {for: "<2.12", bounds: ["protobuf<3.21"]}
  - {for: "==2.6.*", bounds: ["keras<2.7", "tensorflow-estimator<2.7"]}
torch_rules:
  # PyTorch does not require NumPy, which the proof needs.
  - {for: "<2.3", bounds: ["numpy<2"]}
  - {for: ">=2.3", bounds: [numpy]}
  # torch.utils.cpp_extension imports setuptools, and at first a part of it that release 70 has dropped.
  - {for: "<2.2", bounds: ["setuptools<70"]}
  - {for: ">=2.2", bounds: [setuptools]}
onnxruntime-gpu_rules:
  - {for: "<1.19", bounds: ["numpy<2"]}
ctranslate2_rules:
  - {for: "<4.6.3", bounds: ["setuptools<81"]}  # for pkg_resources
# CuPy compiles its kernels as it runs, and takes CUDA's headers from this wheel.
cupy-cuda12x_rules:
  - {for: ">=13", bounds: [nvidia-cuda-runtime-cu12]}
cupy-cuda13x_rules:
  - {for: ">=13", bounds: [nvidia-cuda-runtime]}

# What an environment needs beside its framework, to build a package that imports the framework in its setup.py.
build_packages: [setuptools, wheel, ninja, packaging, psutil]

# The builds in PyTorch's own index, for the releases `from` and `below`. PyPI's row of a release gives the rest.
# From "Previous PyTorch Versions" on pytorch.org, PyTorch's RELEASE.md, and the scripts of pytorch/builder.
torch_index:
  - {from: "1.8.1", below: "1.13", cuda: "10.2", cudnn: "7.6.5", sm: [37, 50, 60, 70]}
  - {from: "1.8", below: "1.11", cuda: "11.1", cudnn: "8.0.5", sm: &to_ampere [37, 50, 60, 70, 75, 80, 86]}
  - {from: "1.10", below: "1.12", cuda: "11.3", cudnn: "8.2.0", sm: *to_ampere}
  - {from: "1.11", below: "1.12", cuda: "11.5", cudnn: "8.3.2", sm: *to_ampere}
  - {from: "1.12", below: "1.13", cuda: "11.3", cudnn: "8.3.2", sm: *to_ampere}
  - {from: "1.12", below: "2.0", cuda: "11.6", cudnn: "8.3.2", sm: *to_ampere}
  - {from: "1.13", below: "2.1", cuda: "11.7", cudnn: "8.5.0.96", sm: *to_ampere}
  - {from: "2.0", below: "2.4", cuda: "11.8", cudnn: "8.7.0.84", sm: [37, 50, 60, 70, 75, 80, 86, 90]}
  - {from: "2.4", below: "2.8", cuda: "11.8", cudnn: "9.1.0.70", sm: &from_maxwell [50, 60, 70, 75, 80, 86, 90]}
  - {from: "2.1", below: "2.2", cuda: "12.1", cudnn: "8.9.2.26", sm: *from_maxwell}
  - {from: "2.5", below: "2.6", cuda: "12.1", cudnn: "9.1.0.70", sm: *from_maxwell}
  - {from: "2.4", below: "2.5", cuda: "12.4", cudnn: "9.1.0.70", sm: *from_maxwell}
  - {from: "2.6", below: "2.7", cuda: "12.6", cudnn: "9.5.1.17", sm: *from_maxwell, glibc: "2.28"}
  - {from: "2.8", below: "2.15", cuda: "12.6", cudnn: "9.10.2.21", sm: *from_maxwell}
  - {from: "2.11", below: "2.15", cuda: "12.6", cudnn: "9.10.2.21", sm: [80, 90], architecture: aarch64}
  - {from: "2.7", below: "2.8", cuda: "12.8", cudnn: "9.7.1.26", sm: &from_turing [75, 80, 86, 90, 100, 120]}
  - {from: "2.11", below: "2.12", cuda: "12.8", cudnn: "9.17.1.4", sm: *from_turing}
  - {from: "2.11", below: "2.12", cuda: "12.8", cudnn: "9.17.1.4", sm: [80, 90, 100, 120], architecture: aarch64}
  - {from: "2.8", below: "2.9", cuda: "12.9", cudnn: "9.10.2.21", sm: [70, 75, 80, 86, 90, 100, 120]}
  - {from: "2.9", below: "2.10", cuda: "13.0", cudnn: "9.13.0.50", sm: *from_turing}
  - {from: "2.10", below: "2.11", cuda: "13.0", cudnn: "9.15.1.9", sm: *from_turing}
  - {from: "2.12", below: "2.14", cuda: "13.2", cudnn: "9.20.0.48", sm: *from_turing}
  - {from: "2.14", below: "2.15", cuda: "13.2", cudnn: "9.24.0.43", sm: *from_turing}

# Everything below is written by scripts/update-matrix.
tensorflow:
  "2.3.0":
    cuda: "10.1"
    cudnn: "7"
    sm: [35, 37, 52, 60, 61, 70]
    ptx: 70
    libraries: &libraries_0
      cudart: "10.1"
      cublas: "10"
      cufft: "10"
      curand: "10"
      cusolver: "10"
      cusparse: "10"
    wheels: {}
    glibc: "2.12"
    python: ["3.5", "3.6", "3.7", "3.8"]
    download: 320450846
    disk: 800589488
  "2.3.1":
    cuda: "10.1"
    cudnn: "7"
    sm: [35, 37, 52, 60, 61, 70]
    ptx: 70
    libraries: *libraries_0
    wheels: {}
    glibc: "2.12"
    python: ["3.5", "3.6", "3.7", "3.8"]
    download: 320462451
    disk: 800624701
  "2.3.2":
    cuda: "10.1"
    cudnn: "7"
    sm: [35, 37, 52, 60, 61, 70]
    ptx: 70
    libraries: *libraries_0
    wheels: {}
    glibc: "2.12"
    python: ["3.6", "3.7", "3.8"]
    download: 320473831
    disk: 800645762
  "2.3.3":
    cuda: "10.1"
    cudnn: "7"
    sm: [35, 37, 52, 60, 61, 70]
    ptx: 70
    libraries: *libraries_0
    wheels: {}
    glibc: "2.12"
    python: ["3.6", "3.7", "3.8"]
    download: 320622142
    disk: 801060362
  "2.3.4":
    cuda: "10.1"
    cudnn: "7"
    sm: [35, 37, 52, 60, 61, 70]
    ptx: 70
    libraries: *libraries_0
    wheels: {}
    glibc: "2.12"
    python: ["3.6", "3.7", "3.8"]
    download: 320674893
    disk: 801185919
  "2.4.0":
    cuda: "11.0"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: &libraries_1
      cudart: "11.0"
      cublas: "11"
      cufft: "10"
      curand: "10"
      cusolver: "10"
      cusparse: "11"
    wheels: {}
    glibc: "2.12"
    python: ["3.6", "3.7", "3.8"]
    download: 394751311
    disk: 920202091
  "2.4.1":
    cuda: "11.0"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_1
    wheels: {}
    glibc: "2.12"
    python: ["3.6", "3.7", "3.8"]
    download: 394388440
    disk: 919932261
  "2.4.2":
    cuda: "11.0"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_1
    wheels: {}
    glibc: "2.12"
    python: ["3.6", "3.7", "3.8"]
    download: 394537373
    disk: 920388102
  "2.4.3":
    cuda: "11.0"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_1
    wheels: {}
    glibc: "2.12"
    python: ["3.6", "3.7", "3.8"]
    download: 394575968
    disk: 920514061
  "2.4.4":
    cuda: "11.0"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_1
    wheels: {}
    glibc: "2.12"
    python: ["3.6", "3.7", "3.8"]
    download: 394615921
    disk: 920619616
  "2.5.0":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: &libraries_2
      cudart: "11.0"
      cublas: "11"
      cufft: "10"
      curand: "10"
      cusolver: "11"
      cusparse: "11"
    wheels: {}
    glibc: "2.12"
    python: ["3.6", "3.7", "3.8", "3.9"]
    download: 454436208
    disk: 1075750252
  "2.5.1":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.12"
    python: ["3.6", "3.7", "3.8", "3.9"]
    download: 454469655
    disk: 1075893821
  "2.5.2":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.12"
    python: ["3.6", "3.7", "3.8", "3.9"]
    download: 454478038
    disk: 1076015748
  "2.5.3":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.12"
    python: ["3.7", "3.8", "3.9"]
    download: 460395223
    disk: 1087444985
  "2.6.0":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.12"
    python: ["3.6", "3.7", "3.8", "3.9"]
    download: 458385636
    disk: 1099438884
  "2.6.1":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.12"
    python: ["3.6", "3.7", "3.8", "3.9"]
    download: 458411830
    disk: 1099604420
  "2.6.2":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.12"
    python: ["3.6", "3.7", "3.8", "3.9"]
    download: 458411172
    disk: 1099604574
  "2.6.3":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.12"
    python: ["3.7", "3.8", "3.9"]
    download: 463929191
    disk: 1110320351
  "2.6.4":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.12"
    python: ["3.7", "3.8", "3.9"]
    download: 464311102
    disk: 1111635345
  "2.6.5":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.12"
    python: ["3.7", "3.8", "3.9"]
    download: 464312533
    disk: 1111631116
  "2.7.0":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.12"
    python: ["3.7", "3.8", "3.9"]
    download: 489658803
    disk: 1155519386
  "2.7.1":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.12"
    python: ["3.7", "3.8", "3.9"]
    download: 495171719
    disk: 1166155401
  "2.7.2":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.12"
    python: ["3.7", "3.8", "3.9"]
    download: 495573354
    disk: 1167452092
  "2.7.3":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.12"
    python: ["3.7", "3.8", "3.9"]
    download: 495573530
    disk: 1167453151
  "2.7.4":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.12"
    python: ["3.7", "3.8", "3.9"]
    download: 496066688
    disk: 1167703608
  "2.8.0":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.12"
    python: ["3.7", "3.8", "3.9", "3.10"]
    download: 497645933
    disk: 1178638015
  "2.8.1":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.12"
    python: ["3.7", "3.8", "3.9", "3.10"]
    download: 497999116
    disk: 1179780390
  "2.8.2":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.12"
    python: ["3.7", "3.8", "3.9", "3.10"]
    download: 498002942
    disk: 1179780793
  "2.8.3":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.12"
    python: ["3.7", "3.8", "3.9", "3.10"]
    download: 498467516
    disk: 1180000867
  "2.8.4":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.12"
    python: ["3.7", "3.8", "3.9", "3.10"]
    download: 498068648
    disk: 1180017084
  "2.9.0":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.17"
    python: ["3.7", "3.8", "3.9", "3.10"]
    download: 511729215
    disk: 1237680074
  "2.9.1":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.17"
    python: ["3.7", "3.8", "3.9", "3.10"]
    download: 511725740
    disk: 1237680613
  "2.9.2":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.17"
    python: ["3.7", "3.8", "3.9", "3.10"]
    download: 511783176
    disk: 1237911577
  "2.9.3":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.17"
    python: ["3.7", "3.8", "3.9", "3.10"]
    download: 511795386
    disk: 1237927647
  "2.10.0":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.17"
    python: ["3.7", "3.8", "3.9", "3.10"]
    download: 578017767
    disk: 1349305283
  "2.10.1":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.17"
    python: ["3.7", "3.8", "3.9", "3.10"]
    download: 578143480
    disk: 1349305481
  "2.11.0":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.17"
    python: ["3.7", "3.8", "3.9", "3.10"]
    download: 588286645
    disk: 1381453557
  "2.11.1":
    cuda: "11.2"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10"]
    download: 588264045
    disk: 1381499421
  "2.12.0":
    cuda: "11.8"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11"]
    download: 585977006
    disk: 1445078698
  "2.12.1":
    cuda: "11.8"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11"]
    download: 585929032
    disk: 1445121213
  "2.13.0":
    cuda: "11.8"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11"]
    download: 524154109
    disk: 1371094573
  "2.13.1":
    cuda: "11.8"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: {}
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11"]
    download: 479708939
    disk: 1308813145
  "2.14.0":
    cuda: "11.8"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: &wheels_3
      nvidia-cuda-runtime-cu11: "11.8.89"
      nvidia-cublas-cu11: "11.11.3.6"
      nvidia-cufft-cu11: "10.9.0.58"
      nvidia-cudnn-cu11: "8.7.0.84"
      nvidia-curand-cu11: "10.3.0.86"
      nvidia-cusolver-cu11: "11.4.1.48"
      nvidia-cusparse-cu11: "11.7.5.86"
      nvidia-nccl-cu11: "2.16.5"
      nvidia-cuda-cupti-cu11: "11.8.87"
      nvidia-cuda-nvcc-cu11: "11.8.89"
    glibc: "2.17"
    python: ["3.9", "3.10", "3.11"]
    download: 489875759
    disk: 1381647968
  "2.14.1":
    cuda: "11.8"
    cudnn: "8"
    sm: [35, 50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_2
    wheels: *wheels_3
    glibc: "2.17"
    python: ["3.9", "3.10", "3.11"]
    download: 489904758
    disk: 1381673876
  "2.15.0":
    cuda: "12.2"
    cudnn: "8"
    sm: [50, 60, 70, 75, 80]
    ptx: 80
    libraries: &libraries_4
      cudart: "12"
      cublas: "12"
      cufft: "11"
      curand: "10"
      cusolver: "11"
      cusparse: "12"
    wheels: &wheels_5
      nvidia-cublas-cu12: "12.2.5.6"
      nvidia-cuda-cupti-cu12: "12.2.142"
      nvidia-cuda-nvcc-cu12: "12.2.140"
      nvidia-cuda-nvrtc-cu12: "12.2.140"
      nvidia-cuda-runtime-cu12: "12.2.140"
      nvidia-cudnn-cu12: "8.9.4.25"
      nvidia-cufft-cu12: "11.0.8.103"
      nvidia-curand-cu12: "10.3.3.141"
      nvidia-cusolver-cu12: "11.5.2.141"
      nvidia-cusparse-cu12: "12.1.2.141"
      nvidia-nccl-cu12: "2.16.5"
      nvidia-nvjitlink-cu12: "12.2.140"
    glibc: "2.17"
    python: ["3.9", "3.10", "3.11"]
    download: 475258658
    disk: 1361167767
  "2.15.0.post1":
    cuda: "12.2"
    cudnn: "8"
    sm: [50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_4
    wheels: *wheels_5
    glibc: "2.17"
    python: ["3.9", "3.10", "3.11"]
    download: 475258691
    disk: 1361167544
  "2.15.1":
    cuda: "12.2"
    cudnn: "8"
    sm: [50, 60, 70, 75, 80]
    ptx: 80
    libraries: *libraries_4
    wheels: *wheels_5
    glibc: "2.17"
    python: ["3.9", "3.10", "3.11"]
    download: 475258663
    disk: 1361167484
  "2.16.1":
    cuda: "12.3"
    cudnn: "8.9.6"
    sm: [50, 60, 70, 80, 90]
    ptx: 90
    libraries: *libraries_4
    wheels: &wheels_6
      nvidia-cublas-cu12: "12.3.4.1"
      nvidia-cuda-cupti-cu12: "12.3.101"
      nvidia-cuda-nvcc-cu12: "12.3.107"
      nvidia-cuda-nvrtc-cu12: "12.3.107"
      nvidia-cuda-runtime-cu12: "12.3.101"
      nvidia-cudnn-cu12: "8.9.7.29"
      nvidia-cufft-cu12: "11.0.12.1"
      nvidia-curand-cu12: "10.3.4.107"
      nvidia-cusolver-cu12: "11.5.4.101"
      nvidia-cusparse-cu12: "12.2.0.103"
      nvidia-nccl-cu12: "2.19.3"
      nvidia-nvjitlink-cu12: "12.3.101"
    glibc: "2.17"
    python: ["3.9", "3.10", "3.11", "3.12"]
    download: 589947129
    disk: 1680711450
  "2.16.2":
    cuda: "12.3"
    cudnn: "8.9.6"
    sm: [50, 60, 70, 80, 90]
    ptx: 90
    libraries: *libraries_4
    wheels: *wheels_6
    glibc: "2.17"
    python: ["3.9", "3.10", "3.11", "3.12"]
    download: 590776704
    disk: 1683229354
  "2.17.0":
    cuda: "12.3"
    cudnn: "8.9.6"
    sm: [60, 70, 80, 89, 90]
    ptx: 90
    libraries: *libraries_4
    wheels: *wheels_6
    glibc: "2.17"
    python: ["3.9", "3.10", "3.11", "3.12"]
    download: 601419499
    disk: 1721255687
  "2.17.1":
    cuda: "12.3"
    cudnn: "8.9.6"
    sm: [60, 70, 80, 89, 90]
    ptx: 90
    libraries: *libraries_4
    wheels: *wheels_6
    glibc: "2.17"
    python: ["3.9", "3.10", "3.11", "3.12"]
    download: 601418583
    disk: 1721255303
  "2.18.0":
    cuda: "12.5"
    cudnn: "9.3.0"
    sm: [60, 70, 80, 89, 90]
    ptx: 90
    libraries: *libraries_4
    wheels: &wheels_7
      nvidia-cublas-cu12: "12.5.3.2"
      nvidia-cuda-cupti-cu12: "12.5.82"
      nvidia-cuda-nvcc-cu12: "12.5.82"
      nvidia-cuda-nvrtc-cu12: "12.5.82"
      nvidia-cuda-runtime-cu12: "12.5.82"
      nvidia-cudnn-cu12: "9.3.0.75"
      nvidia-cufft-cu12: "11.2.3.61"
      nvidia-curand-cu12: "10.3.6.82"
      nvidia-cusolver-cu12: "11.6.3.83"
      nvidia-cusparse-cu12: "12.5.1.3"
      nvidia-nccl-cu12: "2.21.5"
      nvidia-nvjitlink-cu12: "12.5.82"
    glibc: "2.17"
    python: ["3.9", "3.10", "3.11", "3.12"]
    download: 615520727
    disk: 1662068285
  "2.18.1":
    cuda: "12.5"
    cudnn: "9.3.0"
    sm: [60, 70, 80, 89, 90]
    ptx: 90
    libraries: *libraries_4
    wheels: *wheels_7
    glibc: "2.17"
    python: ["3.9", "3.10", "3.11", "3.12"]
    download: 615623178
    disk: 1662261873
  "2.19.0":
    cuda: "12.5"
    cudnn: "9.3.0"
    sm: [60, 70, 80, 89, 90]
    ptx: 90
    libraries: *libraries_4
    wheels: &wheels_8
      nvidia-cublas-cu12: "12.5.3.2"
      nvidia-cuda-cupti-cu12: "12.5.82"
      nvidia-cuda-nvcc-cu12: "12.5.82"
      nvidia-cuda-nvrtc-cu12: "12.5.82"
      nvidia-cuda-runtime-cu12: "12.5.82"
      nvidia-cudnn-cu12: "9.3.0.75"
      nvidia-cufft-cu12: "11.2.3.61"
      nvidia-curand-cu12: "10.3.6.82"
      nvidia-cusolver-cu12: "11.6.3.83"
      nvidia-cusparse-cu12: "12.5.1.3"
      nvidia-nccl-cu12: "2.23.4"
      nvidia-nvjitlink-cu12: "12.5.82"
    glibc: "2.17"
    python: ["3.9", "3.10", "3.11", "3.12"]
    download: 645007905
    disk: 1782521391
  "2.19.1":
    cuda: "12.5"
    cudnn: "9.3.0"
    sm: [60, 70, 80, 89, 90]
    ptx: 90
    libraries: *libraries_4
    wheels: *wheels_8
    glibc: "2.17"
    python: ["3.9", "3.10", "3.11", "3.12"]
    download: 645010075
    disk: 1782530691
  "2.20.0":
    cuda: "12.5"
    cudnn: "9.3.0"
    sm: [60, 70, 80, 89, 90]
    ptx: 90
    libraries: *libraries_4
    wheels: &wheels_9
      nvidia-cublas-cu12: "12.5.3.2"
      nvidia-cuda-cupti-cu12: "12.5.82"
      nvidia-cuda-nvcc-cu12: "12.5.82"
      nvidia-cuda-nvrtc-cu12: "12.5.82"
      nvidia-cuda-runtime-cu12: "12.5.82"
      nvidia-cudnn-cu12: "9.3.0.75"
      nvidia-cufft-cu12: "11.2.3.61"
      nvidia-curand-cu12: "10.3.6.82"
      nvidia-cusolver-cu12: "11.6.3.83"
      nvidia-cusparse-cu12: "12.5.1.3"
      nvidia-nccl-cu12: "2.25.1"
      nvidia-nvjitlink-cu12: "12.5.82"
    glibc: "2.17"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
    download: 620815537
    disk: 1824709582
  "2.21.0":
    cuda: "12.5"
    cudnn: "9.3.0"
    sm: [60, 70, 80, 89, 90]
    ptx: 90
    libraries: *libraries_4
    wheels: &wheels_10
      nvidia-cublas-cu12: "12.5.3.2"
      nvidia-cuda-cupti-cu12: "12.5.82"
      nvidia-cuda-nvcc-cu12: "12.5.82"
      nvidia-cuda-nvrtc-cu12: "12.5.82"
      nvidia-cuda-runtime-cu12: "12.5.82"
      nvidia-cudnn-cu12: "9.3.0.75"
      nvidia-cufft-cu12: "11.2.3.61"
      nvidia-curand-cu12: "10.3.6.82"
      nvidia-cusolver-cu12: "11.6.3.83"
      nvidia-cusparse-cu12: "12.5.1.3"
      nvidia-nccl-cu12: "2.27.7"
      nvidia-nvjitlink-cu12: "12.5.82"
    glibc: "2.27"
    python: ["3.10", "3.11", "3.12", "3.13"]
    download: 572881074
    disk: 1874444834
  "2.22.0":
    cuda: "12.5"
    cudnn: "9.10.0"
    sm: [60, 70, 80, 89, 90]
    ptx: 90
    libraries: *libraries_4
    wheels: &wheels_11
      nvidia-cublas-cu12: "12.5.3.2"
      nvidia-cuda-cupti-cu12: "12.5.82"
      nvidia-cuda-nvcc-cu12: "12.5.82"
      nvidia-cuda-nvrtc-cu12: "12.5.82"
      nvidia-cuda-runtime-cu12: "12.5.82"
      nvidia-cudnn-cu12: "9.10.2.21"
      nvidia-cufft-cu12: "11.2.3.61"
      nvidia-curand-cu12: "10.3.6.82"
      nvidia-cusolver-cu12: "11.6.3.83"
      nvidia-cusparse-cu12: "12.5.1.3"
      nvidia-nccl-cu12: "2.30.7"
      nvidia-nvjitlink-cu12: "12.5.82"
      nvidia-nvshmem-cu12: "3.2.5"
    glibc: "2.27"
    python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
    download: 635616777
    disk: 2082993207
  "2.22.1":
    cuda: "12.5"
    cudnn: "9.10.0"
    sm: [60, 70, 80, 89, 90]
    ptx: 90
    libraries: *libraries_4
    wheels: *wheels_11
    glibc: "2.27"
    python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
    download: 635615857
    disk: 2082994215
torch:
  "1.8.0":
    cuda: "10.2"
    cudnn: "7.6.5"
    sm: [37, 50, 60, 70]
    ptx: null
    libraries: {}
    glibc: "2.17"
    python: ["3.6", "3.7", "3.8", "3.9"]
    download: 800000000
    disk: 1600000000
  "1.8.1":
    cuda: "10.2"
    cudnn: "7.6.5"
    sm: [37, 50, 60, 70]
    ptx: null
    libraries: {}
    glibc: "2.17"
    python: ["3.6", "3.7", "3.8", "3.9"]
    download: 800000000
    disk: 1600000000
  "1.9.0":
    cuda: "10.2"
    cudnn: "7.6.5"
    sm: [37, 50, 60, 70]
    ptx: null
    libraries: {}
    glibc: "2.17"
    python: ["3.6", "3.7", "3.8", "3.9"]
    download: 800000000
    disk: 1600000000
  "1.9.1":
    cuda: "10.2"
    cudnn: "7.6.5"
    sm: [37, 50, 60, 70]
    ptx: null
    libraries: {}
    glibc: "2.17"
    python: ["3.6", "3.7", "3.8", "3.9"]
    download: 800000000
    disk: 1600000000
  "1.10.0":
    cuda: "10.2"
    cudnn: "7.6.5"
    sm: [37, 50, 60, 70]
    ptx: null
    libraries: {}
    glibc: "2.17"
    python: ["3.6", "3.7", "3.8", "3.9"]
    download: 900000000
    disk: 1800000000
  "1.10.1":
    cuda: "10.2"
    cudnn: "7.6.5"
    sm: [37, 50, 60, 70]
    ptx: null
    libraries: {}
    glibc: "2.17"
    python: ["3.6", "3.7", "3.8", "3.9"]
    download: 900000000
    disk: 1800000000
  "1.10.2":
    cuda: "10.2"
    cudnn: "7.6.5"
    sm: [37, 50, 60, 70]
    ptx: null
    libraries: {}
    glibc: "2.17"
    python: ["3.6", "3.7", "3.8", "3.9"]
    download: 900000000
    disk: 1800000000
  "1.11.0":
    cuda: "10.2"
    cudnn: "7.6.5"
    sm: [37, 50, 60, 70]
    ptx: null
    libraries: {}
    glibc: "2.17"
    python: ["3.7", "3.8", "3.9", "3.10"]
    download: 800000000
    disk: 1600000000
  "1.12.0":
    cuda: "10.2"
    cudnn: "7.6.5"
    sm: [37, 50, 60, 70]
    ptx: null
    libraries: {}
    glibc: "2.17"
    python: ["3.7", "3.8", "3.9", "3.10"]
    download: 800000000
    disk: 1600000000
  "1.12.1":
    cuda: "10.2"
    cudnn: "7.6.5"
    sm: [37, 50, 60, 70]
    ptx: null
    libraries: {}
    glibc: "2.17"
    python: ["3.7", "3.8", "3.9", "3.10"]
    download: 800000000
    disk: 1600000000
  "1.13.0":
    cuda: "11.7"
    cudnn: "8.5.0.96"
    sm: [37, 50, 60, 70, 75, 80, 86]
    ptx: null
    libraries: &libraries_12
      cudart: "11.0"
      cublas: "11"
    glibc: "2.17"
    python: ["3.7", "3.8", "3.9", "3.10", "3.11"]
    download: 1800000000
    disk: 3600000000
  "1.13.1":
    cuda: "11.7"
    cudnn: "8.5.0.96"
    sm: [37, 50, 60, 70, 75, 80, 86]
    ptx: null
    libraries: *libraries_12
    glibc: "2.17"
    python: ["3.7", "3.8", "3.9", "3.10", "3.11"]
    download: 1800000000
    disk: 3600000000
  "2.0.0":
    cuda: "11.7"
    cudnn: "8.5.0.96"
    sm: [37, 50, 60, 70, 75, 80, 86]
    ptx: null
    libraries: *libraries_2
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11"]
    download: 2300000000
    disk: 4600000000
  "2.0.1":
    cuda: "11.7"
    cudnn: "8.5.0.96"
    sm: [37, 50, 60, 70, 75, 80, 86]
    ptx: null
    libraries: *libraries_2
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11"]
    download: 2300000000
    disk: 4600000000
  "2.1.0":
    cuda: "12.1"
    cudnn: "8.9.2.26"
    sm: [50, 60, 70, 75, 80, 86, 90]
    ptx: null
    libraries: *libraries_4
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11"]
    download: 2700000000
    disk: 5400000000
  "2.1.1":
    cuda: "12.1"
    cudnn: "8.9.2.26"
    sm: [50, 60, 70, 75, 80, 86, 90]
    ptx: null
    libraries: *libraries_4
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11"]
    download: 2700000000
    disk: 5400000000
  "2.1.2":
    cuda: "12.1"
    cudnn: "8.9.2.26"
    sm: [50, 60, 70, 75, 80, 86, 90]
    ptx: null
    libraries: *libraries_4
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11"]
    download: 2700000000
    disk: 5400000000
  "2.2.0":
    cuda: "12.1"
    cudnn: "8.9.2.26"
    sm: [50, 60, 70, 75, 80, 86, 90]
    ptx: null
    libraries: *libraries_4
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
    download: 2800000000
    disk: 5600000000
  "2.2.1":
    cuda: "12.1"
    cudnn: "8.9.2.26"
    sm: [50, 60, 70, 75, 80, 86, 90]
    ptx: null
    libraries: *libraries_4
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
    download: 2700000000
    disk: 5400000000
  "2.2.2":
    cuda: "12.1"
    cudnn: "8.9.2.26"
    sm: [50, 60, 70, 75, 80, 86, 90]
    ptx: null
    libraries: *libraries_4
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
    download: 2700000000
    disk: 5400000000
  "2.3.0":
    cuda: "12.1"
    cudnn: "8.9.2.26"
    sm: [50, 60, 70, 75, 80, 86, 90]
    ptx: null
    libraries: *libraries_4
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
    download: 2700000000
    disk: 5400000000
  "2.3.1":
    cuda: "12.1"
    cudnn: "8.9.2.26"
    sm: [50, 60, 70, 75, 80, 86, 90]
    ptx: null
    libraries: *libraries_4
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
    download: 2700000000
    disk: 5400000000
  "2.4.0":
    cuda: "12.1"
    cudnn: "9.1.0.70"
    sm: [50, 60, 70, 75, 80, 86, 90]
    ptx: null
    libraries: *libraries_4
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
    download: 2800000000
    disk: 5600000000
  "2.4.1":
    cuda: "12.1"
    cudnn: "9.1.0.70"
    sm: [50, 60, 70, 75, 80, 86, 90]
    ptx: null
    libraries: *libraries_4
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
    download: 2800000000
    disk: 5600000000
  "2.5.0":
    cuda: "12.4"
    cudnn: "9.1.0.70"
    sm: [50, 60, 70, 75, 80, 86, 90]
    ptx: null
    libraries: *libraries_4
    glibc: "2.17"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
    download: 2800000000
    disk: 5600000000
  "2.5.1":
    cuda: "12.4"
    cudnn: "9.1.0.70"
    sm: [50, 60, 70, 75, 80, 86, 90]
    ptx: null
    libraries: *libraries_4
    glibc: "2.17"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
    download: 2800000000
    disk: 5600000000
  "2.6.0":
    cuda: "12.4"
    cudnn: "9.1.0.70"
    sm: [50, 60, 70, 75, 80, 86, 90]
    ptx: null
    libraries: *libraries_4
    glibc: "2.17"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
    download: 3100000000
    disk: 6200000000
  "2.7.0":
    cuda: "12.6"
    cudnn: "9.5.1.17"
    sm: [50, 60, 70, 75, 80, 86, 90]
    ptx: null
    libraries: *libraries_4
    glibc: "2.28"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
    download: 3000000000
    disk: 6000000000
  "2.7.1":
    cuda: "12.6"
    cudnn: "9.5.1.17"
    sm: [50, 60, 70, 75, 80, 86, 90]
    ptx: null
    libraries: *libraries_4
    glibc: "2.28"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
    download: 3000000000
    disk: 6000000000
  "2.8.0":
    cuda: "12.8"
    cudnn: "9.10.2.21"
    sm: [70, 75, 80, 86, 90, 100, 120]
    ptx: null
    libraries: *libraries_4
    glibc: "2.28"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
    download: 3900000000
    disk: 7800000000
  "2.9.0":
    cuda: "12.8"
    cudnn: "9.10.2.21"
    sm: [70, 75, 80, 86, 90, 100, 120]
    ptx: null
    libraries: *libraries_4
    glibc: "2.28"
    python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
    download: 4100000000
    disk: 8200000000
  "2.9.1":
    cuda: "12.8"
    cudnn: "9.10.2.21"
    sm: [70, 75, 80, 86, 90, 100, 120]
    ptx: null
    libraries: *libraries_4
    glibc: "2.28"
    python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
    download: 4100000000
    disk: 8200000000
  "2.10.0":
    cuda: "12.8"
    cudnn: "9.10.2.21"
    sm: [70, 75, 80, 86, 90, 100, 120]
    ptx: null
    libraries: *libraries_4
    glibc: "2.28"
    python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
    download: 4100000000
    disk: 8200000000
  "2.11.0":
    - cuda: "13.0"
      cudnn: "9.19.0.56"
      sm: [75, 80, 86, 90, 100, 120]
      ptx: null
      libraries: &libraries_13
        cudart: "13"
        cublas: "13"
        cufft: "12"
        curand: "10"
        cusolver: "12"
        cusparse: "12"
      glibc: "2.28"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 2700000000
      disk: 5400000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.19.0.56"
      sm: [80, 90, 100, 110, 120]
      ptx: null
      libraries: *libraries_13
      glibc: "2.28"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 2800000000
      disk: 5600000000
  "2.12.0":
    - cuda: "13.0"
      cudnn: "9.20.0.48"
      sm: [75, 80, 86, 90, 100, 120]
      ptx: null
      libraries: *libraries_13
      glibc: "2.28"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 2700000000
      disk: 5400000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.20.0.48"
      sm: [80, 90, 100, 110, 120]
      ptx: null
      libraries: *libraries_13
      glibc: "2.28"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 2900000000
      disk: 5800000000
  "2.12.1":
    - cuda: "13.0"
      cudnn: "9.20.0.48"
      sm: [75, 80, 86, 90, 100, 120]
      ptx: null
      libraries: *libraries_13
      glibc: "2.28"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 2700000000
      disk: 5400000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.20.0.48"
      sm: [80, 90, 100, 110, 120]
      ptx: null
      libraries: *libraries_13
      glibc: "2.28"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 2900000000
      disk: 5800000000
  "2.13.0":
    - cuda: "13.0"
      cudnn: "9.20.0.48"
      sm: [75, 80, 86, 90, 100, 120]
      ptx: null
      libraries: *libraries_13
      glibc: "2.28"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 2700000000
      disk: 5400000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.20.0.48"
      sm: [80, 90, 100, 110, 120]
      ptx: null
      libraries: *libraries_13
      glibc: "2.28"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 2900000000
      disk: 5800000000
  "2.14.0":
    - cuda: "13.0"
      cudnn: "9.24.0.43"
      sm: [75, 80, 86, 90, 100, 120]
      ptx: null
      libraries: *libraries_13
      glibc: "2.28"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 3000000000
      disk: 6000000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.24.0.43"
      sm: [80, 90, 100, 110, 120]
      ptx: null
      libraries: *libraries_13
      glibc: "2.28"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 3200000000
      disk: 6400000000
  "2.14.1":
    - cuda: "13.0"
      cudnn: "9.24.0.43"
      sm: [75, 80, 86, 90, 100, 120]
      ptx: null
      libraries: *libraries_13
      glibc: "2.28"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 3000000000
      disk: 6000000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.24.0.43"
      sm: [80, 90, 100, 110, 120]
      ptx: null
      libraries: *libraries_13
      glibc: "2.28"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 3200000000
      disk: 6400000000
  "2.15.0":
    - cuda: "13.2"
      cudnn: "9.26.0.51"
      sm: [75, 80, 86, 90, 100, 120]
      ptx: null
      libraries: &libraries_14
        cudart: "13"
        cublas: "13"
        cufft: "12"
        cusolver: "12"
        cusparse: "12"
      glibc: "2.28"
      python: ["3.11", "3.12", "3.13", "3.14", "3.15"]
      download: 3000000000
      disk: 6000000000
    - architecture: "aarch64"
      cuda: "13.2"
      cudnn: "9.26.0.51"
      sm: [80, 90, 100, 110, 120]
      ptx: null
      libraries: *libraries_14
      glibc: "2.28"
      python: ["3.11", "3.12", "3.13", "3.14", "3.15"]
      download: 3200000000
      disk: 6400000000
  "2.16.0":
    - cuda: "13.2"
      cudnn: "9.28.1.4"
      sm: [75, 80, 86, 90, 100, 120]
      ptx: null
      libraries: *libraries_14
      glibc: "2.28"
      python: ["3.11", "3.12", "3.13", "3.14", "3.15"]
      download: 3100000000
      disk: 6200000000
    - architecture: "aarch64"
      cuda: "13.2"
      cudnn: "9.28.1.4"
      sm: [80, 90, 100, 110, 120]
      ptx: null
      libraries: *libraries_14
      glibc: "2.28"
      python: ["3.11", "3.12", "3.13", "3.14", "3.15"]
      download: 3300000000
      disk: 6600000000
jax:
  "0.4.38":
    cuda: "12.1"
    cudnn: "9.1"
    sm: []
    ptx: null
    libraries: &libraries_15
      cudart: "12"
      cublas: "12"
      cufft: "11"
      cusolver: "11"
      cusparse: "12"
    glibc: "2.17"
    python: ["3.10", "3.11", "3.12", "3.13"]
    download: 3000000000
    disk: 6000000000
  "0.5.0":
    - cuda: "12.1"
      cudnn: "9.1"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13"]
      download: 3000000000
      disk: 6000000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.1"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13"]
      download: 2900000000
      disk: 5800000000
  "0.5.1":
    - cuda: "12.1"
      cudnn: "9.1"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13"]
      download: 3000000000
      disk: 6000000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.1"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13"]
      download: 2900000000
      disk: 5800000000
  "0.5.3":
    - cuda: "12.1"
      cudnn: "9.1"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13"]
      download: 3000000000
      disk: 6000000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.1"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13"]
      download: 2900000000
      disk: 5800000000
  "0.6.0":
    - cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.10", "3.11", "3.12", "3.13"]
      download: 3000000000
      disk: 6000000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.10", "3.11", "3.12", "3.13"]
      download: 2900000000
      disk: 5800000000
  "0.6.1":
    - cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.10", "3.11", "3.12", "3.13"]
      download: 3700000000
      disk: 7400000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.10", "3.11", "3.12", "3.13"]
      download: 3700000000
      disk: 7400000000
  "0.6.2":
    - cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.10", "3.11", "3.12", "3.13"]
      download: 3700000000
      disk: 7400000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.10", "3.11", "3.12", "3.13"]
      download: 3600000000
      disk: 7200000000
  "0.7.0":
    - cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13"]
      download: 3700000000
      disk: 7400000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13"]
      download: 3600000000
      disk: 7200000000
  "0.7.1":
    - cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3600000000
      disk: 7200000000
  "0.7.2":
    - cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2600000000
      disk: 5200000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2800000000
      disk: 5600000000
    - cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3600000000
      disk: 7200000000
  "0.8.0":
    - cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2600000000
      disk: 5200000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2800000000
      disk: 5600000000
    - cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
  "0.8.1":
    - cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2600000000
      disk: 5200000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2900000000
      disk: 5800000000
    - cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
  "0.8.2":
    - cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2600000000
      disk: 5200000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2900000000
      disk: 5800000000
    - cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
  "0.8.3":
    - cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2600000000
      disk: 5200000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2900000000
      disk: 5800000000
    - cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
  "0.9.0":
    - cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2600000000
      disk: 5200000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2900000000
      disk: 5800000000
    - cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
  "0.9.0.1":
    - cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2600000000
      disk: 5200000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2900000000
      disk: 5800000000
    - cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
  "0.9.1":
    - cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2600000000
      disk: 5200000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2900000000
      disk: 5800000000
    - cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
  "0.9.2":
    - cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2600000000
      disk: 5200000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2900000000
      disk: 5800000000
    - cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
  "0.10.0":
    - cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2600000000
      disk: 5200000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2900000000
      disk: 5800000000
    - cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
  "0.10.1":
    - cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2600000000
      disk: 5200000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2900000000
      disk: 5800000000
    - cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
  "0.10.2":
    - cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2600000000
      disk: 5200000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 2900000000
      disk: 5800000000
    - cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
  "0.11.0":
    - cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14"]
      download: 2600000000
      disk: 5200000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14"]
      download: 2900000000
      disk: 5800000000
    - cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14"]
      download: 3700000000
      disk: 7400000000
  "0.11.1":
    - cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 2700000000
      disk: 5400000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 2900000000
      disk: 5800000000
    - cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 3800000000
      disk: 7600000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.8"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 3700000000
      disk: 7400000000
  "0.11.2":
    - cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 2700000000
      disk: 5400000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 2900000000
      disk: 5800000000
    - cuda: "12.1"
      cudnn: "9.10.2.21"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 3800000000
      disk: 7600000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.10.2.21"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 3700000000
      disk: 7400000000
  "0.12.0":
    - cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 2700000000
      disk: 5400000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 2900000000
      disk: 5800000000
    - cuda: "12.1"
      cudnn: "9.10.2.21"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 3800000000
      disk: 7600000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.10.2.21"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 3700000000
      disk: 7400000000
  "0.12.0.1":
    - cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 2700000000
      disk: 5400000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 2900000000
      disk: 5800000000
    - cuda: "12.1"
      cudnn: "9.10.2.21"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 3800000000
      disk: 7600000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.10.2.21"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 3700000000
      disk: 7400000000
  "0.12.1":
    - cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 2600000000
      disk: 5200000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 2900000000
      disk: 5800000000
    - cuda: "12.1"
      cudnn: "9.10.2.21"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 3800000000
      disk: 7600000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.10.2.21"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 3700000000
      disk: 7400000000
  "0.12.2":
    - cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 2600000000
      disk: 5200000000
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9.12.0.46"
      sm: []
      ptx: null
      libraries: *libraries_14
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 2900000000
      disk: 5800000000
    - cuda: "12.1"
      cudnn: "9.10.2.21"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 3800000000
      disk: 7600000000
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9.10.2.21"
      sm: []
      ptx: null
      libraries: *libraries_15
      glibc: "2.27"
      python: ["3.12", "3.13", "3.14", "3.15"]
      download: 3700000000
      disk: 7400000000
onnxruntime-gpu:
  "1.16.0":
    cuda: "11.8"
    cudnn: "8"
    sm: []
    ptx: null
    libraries: &libraries_16
      cudart: "11.0"
      cublas: "11"
      cufft: "10"
      curand: "10"
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11"]
    download: 153370856
    disk: 457395241
  "1.16.3":
    cuda: "11.8"
    cudnn: "8"
    sm: []
    ptx: null
    libraries: *libraries_16
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11"]
    download: 157138400
    disk: 454130931
  "1.17.0":
    cuda: "11.8"
    cudnn: "8"
    sm: []
    ptx: null
    libraries: *libraries_16
    glibc: "2.28"
    python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
    download: 192111837
    disk: 562312606
  "1.17.1":
    cuda: "11.8"
    cudnn: "8"
    sm: []
    ptx: null
    libraries: *libraries_16
    glibc: "2.28"
    python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
    download: 192118623
    disk: 562339536
  "1.18.0":
    cuda: "11.8"
    cudnn: "8"
    sm: []
    ptx: null
    libraries: *libraries_16
    glibc: "2.28"
    python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
    download: 199826693
    disk: 605203513
  "1.18.1":
    cuda: "11.8"
    cudnn: "8"
    sm: []
    ptx: null
    libraries: *libraries_16
    glibc: "2.27"
    python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
    download: 200797176
    disk: 608234840
  "1.19.0":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: &libraries_17
      cudart: "12"
      cublas: "12"
      cufft: "11"
      curand: "10"
    glibc: "2.27"
    python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
    download: 223122847
    disk: 619087776
  "1.19.2":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_17
    glibc: "2.27"
    python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
    download: 226163139
    disk: 640071676
  "1.20.0":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_17
    glibc: "2.27"
    python: ["3.10", "3.11", "3.12", "3.13"]
    download: 291510679
    disk: 806357760
  "1.20.2":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_17
    glibc: "2.27"
    python: ["3.10", "3.11", "3.12", "3.13"]
    download: 291511859
    disk: 806409627
  "1.21.0":
    cuda: "12.2"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_17
    glibc: "2.27"
    python: ["3.10", "3.11", "3.12", "3.13"]
    download: 280810186
    disk: 449204098
  "1.21.1":
    cuda: "12.2"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_17
    glibc: "2.27"
    python: ["3.10", "3.11", "3.12", "3.13"]
    download: 280809517
    disk: 449204098
  "1.22.0":
    cuda: "12.2"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_17
    glibc: "2.27"
    python: ["3.10", "3.11", "3.12", "3.13"]
    download: 283205630
    disk: 453230644
  "1.23.0":
    cuda: "12.2"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_17
    glibc: "2.27"
    python: ["3.10", "3.11", "3.12", "3.13"]
    download: 300449251
    disk: 484119270
  "1.23.2":
    cuda: "12.2"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_17
    glibc: "2.27"
    python: ["3.10", "3.11", "3.12", "3.13"]
    download: 300515567
    disk: 484366605
  "1.24.1":
    cuda: "12.8"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_17
    glibc: "2.27"
    python: ["3.11", "3.12", "3.13", "3.14"]
    download: 252629039
    disk: 417423080
  "1.24.4":
    cuda: "12.8"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_17
    glibc: "2.27"
    python: ["3.11", "3.12", "3.13", "3.14"]
    download: 252765395
    disk: 417788845
  "1.25.0":
    cuda: "12.8"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_17
    glibc: "2.27"
    python: ["3.11", "3.12", "3.13", "3.14"]
    download: 270345126
    disk: 443740338
  "1.25.1":
    cuda: "12.8"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_17
    glibc: "2.27"
    python: ["3.11", "3.12", "3.13", "3.14"]
    download: 271274506
    disk: 445231424
  "1.26.0":
    cuda: "12.8"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_17
    glibc: "2.27"
    python: ["3.11", "3.12", "3.13", "3.14"]
    download: 276978254
    disk: 453510192
  "1.27.0":
    cuda: "13.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: &libraries_18
      cudart: "13"
      cublas: "13"
      cufft: "12"
      curand: "10"
    glibc: "2.27"
    python: ["3.11", "3.12", "3.13", "3.14"]
    download: 220303692
    disk: 305786738
  "1.28.0":
    cuda: "13.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_18
    glibc: "2.27"
    python: ["3.11", "3.12", "3.13", "3.14"]
    download: 249773839
    disk: 335076945
  "1.29.0":
    - cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_18
      glibc: "2.28"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 202172823
      disk: 293552829
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_18
      glibc: "2.34"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 162102259
      disk: 240889975
  "1.30.0":
    - cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_18
      glibc: "2.28"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 246693192
      disk: 337031964
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_18
      glibc: "2.34"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 205736852
      disk: 284052374
  "1.31.0":
    - cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_18
      glibc: "2.28"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 255574330
      disk: 349744551
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_18
      glibc: "2.34"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 212353300
      disk: 293446017
  "1.31.1":
    - cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_18
      glibc: "2.28"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 255572322
      disk: 349744645
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_18
      glibc: "2.34"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 212360465
      disk: 293380575
  "1.32.0":
    - cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_18
      glibc: "2.28"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 251385394
      disk: 358456900
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_18
      glibc: "2.34"
      python: ["3.11", "3.12", "3.13", "3.14"]
      download: 311909481
      disk: 397735038
cupy-cuda13x:
  "13.6.0":
    - cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
      download: 54331219
      disk: 135527579
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
      download: 65900404
      disk: 171074480
  "14.0.0":
    - cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 68712705
      disk: 190421648
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 73009088
      disk: 194956051
  "14.0.1":
    - cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 68714185
      disk: 190432038
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 73012147
      disk: 194961777
  "14.1.0":
    - cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 68432300
      disk: 189467666
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 72680065
      disk: 194331940
  "14.1.1":
    - cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 68432306
      disk: 189467673
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 72680680
      disk: 194331947
  "14.2.0":
    - cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 68422828
      disk: 186000280
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 72840193
      disk: 190706737
  "14.3.0":
    - cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      uses_cudnn: false
      glibc: "2.24"
      python: ["3.11", "3.12", "3.13", "3.14", "3.15"]
      download: 84559586
      disk: 217467032
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      uses_cudnn: false
      glibc: "2.24"
      python: ["3.11", "3.12", "3.13", "3.14", "3.15"]
      download: 91923212
      disk: 234572329
cupy-cuda12x:
  "12.3.0":
    - cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
      download: 82149953
      disk: 170656533
    - architecture: "aarch64"
      cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
      download: 93876547
      disk: 201295398
  "13.0.0":
    - cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12"]
      download: 88697466
      disk: 192214101
    - architecture: "aarch64"
      cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12"]
      download: 100591136
      disk: 222125853
  "13.1.0":
    - cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12"]
      download: 89846333
      disk: 194079049
    - architecture: "aarch64"
      cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12"]
      download: 101808568
      disk: 224221633
  "13.2.0":
    - cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12"]
      download: 89854744
      disk: 194108107
    - architecture: "aarch64"
      cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12"]
      download: 101822462
      disk: 224257379
  "13.3.0":
    - cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12"]
      download: 90980377
      disk: 195385394
    - architecture: "aarch64"
      cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12"]
      download: 103894953
      disk: 226360722
  "13.4.0":
    - cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
      download: 105051013
      disk: 220141405
    - architecture: "aarch64"
      cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
      download: 117959329
      disk: 251119865
  "13.4.1":
    - cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
      download: 105047230
      disk: 220130004
    - architecture: "aarch64"
      cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
      download: 117957759
      disk: 251105937
  "13.5.1":
    - cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
      download: 112842113
      disk: 229172444
    - architecture: "aarch64"
      cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
      download: 118204570
      disk: 251986548
  "13.6.0":
    - cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
      download: 112654824
      disk: 227352393
    - architecture: "aarch64"
      cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
      download: 126904601
      disk: 260533609
  "14.0.0":
    - cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 133519875
      disk: 284312585
    - architecture: "aarch64"
      cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 144973324
      disk: 299859060
  "14.0.1":
    - cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 133521354
      disk: 284322975
    - architecture: "aarch64"
      cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 144976386
      disk: 299864786
  "14.1.0":
    - cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 132406357
      disk: 282125139
    - architecture: "aarch64"
      cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 143788622
      disk: 297902853
  "14.1.1":
    - cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 132406367
      disk: 282125146
    - architecture: "aarch64"
      cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 143788629
      disk: 297902860
  "14.2.0":
    - cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 135091580
      disk: 282073969
    - architecture: "aarch64"
      cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
      download: 146942115
      disk: 298192074
  "14.3.0":
    - cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.24"
      python: ["3.11", "3.12", "3.13", "3.14", "3.15"]
      download: 164971188
      disk: 333049978
    - architecture: "aarch64"
      cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      uses_cudnn: false
      glibc: "2.24"
      python: ["3.11", "3.12", "3.13", "3.14", "3.15"]
      download: 180927348
      disk: 364082131
cupy-cuda11x:
  "12.3.0":
    - cuda: "11.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
      download: 89700870
      disk: 180460443
    - architecture: "aarch64"
      cuda: "11.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
      download: 101418132
      disk: 211273293
  "13.0.0":
    - cuda: "11.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12"]
      download: 95645804
      disk: 200962783
    - architecture: "aarch64"
      cuda: "11.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12"]
      download: 107409274
      disk: 230831159
  "13.1.0":
    - cuda: "11.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12"]
      download: 95790809
      disk: 201196216
    - architecture: "aarch64"
      cuda: "11.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12"]
      download: 107591117
      disk: 231145135
  "13.2.0":
    - cuda: "11.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12"]
      download: 95799228
      disk: 201225274
    - architecture: "aarch64"
      cuda: "11.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12"]
      download: 107605007
      disk: 231180881
  "13.3.0":
    - cuda: "11.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12"]
      download: 96988596
      disk: 202504361
    - architecture: "aarch64"
      cuda: "11.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12"]
      download: 109872563
      disk: 233485571
  "13.4.0":
    - cuda: "11.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
      download: 99651219
      disk: 211890019
    - architecture: "aarch64"
      cuda: "11.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
      download: 112441457
      disk: 242652567
  "13.4.1":
    - cuda: "11.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
      download: 99647440
      disk: 211878618
    - architecture: "aarch64"
      cuda: "11.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
      download: 112439827
      disk: 242638639
  "13.5.1":
    - cuda: "11.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
      download: 99614942
      disk: 211876794
    - architecture: "aarch64"
      cuda: "11.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
      download: 112685049
      disk: 243517178
  "13.6.0":
    - cuda: "11.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
      download: 99430157
      disk: 210051919
    - architecture: "aarch64"
      cuda: "11.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      uses_cudnn: false
      glibc: "2.17"
      python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
      download: 112506592
      disk: 241736359
ctranslate2:
  "4.0.0":
    cuda: "12.0"
    cudnn: "8"
    sm: []
    ptx: null
    libraries: &libraries_19
      cudart: "12"
      cublas: "12"
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
    download: 36224883
    disk: 127932071
  "4.1.0":
    cuda: "12.0"
    cudnn: "8"
    sm: []
    ptx: null
    libraries: *libraries_19
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
    download: 37008497
    disk: 130884695
  "4.2.1":
    cuda: "12.0"
    cudnn: "8"
    sm: []
    ptx: null
    libraries: *libraries_19
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
    download: 179731494
    disk: 341807763
  "4.3.1":
    cuda: "12.0"
    cudnn: "8"
    sm: []
    ptx: null
    libraries: *libraries_19
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
    download: 192678220
    disk: 355921422
  "4.4.0":
    cuda: "12.0"
    cudnn: "8"
    sm: []
    ptx: null
    libraries: *libraries_19
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
    download: 37600163
    disk: 133106151
  "4.5.0":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_19
    glibc: "2.17"
    python: ["3.8", "3.9", "3.10", "3.11", "3.12"]
    download: 38798520
    disk: 137438616
  "4.6.0":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_19
    glibc: "2.17"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
    download: 38817828
    disk: 137507665
  "4.6.1":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_19
    glibc: "2.17"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13", "3.14"]
    download: 37989420
    disk: 134910214
  "4.6.2":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_19
    glibc: "2.17"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13", "3.14"]
    download: 37990882
    disk: 134926598
  "4.6.3":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_19
    uses_cudnn: false
    glibc: "2.27"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13", "3.14"]
    download: 38760968
    disk: 139289926
  "4.7.0":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_19
    uses_cudnn: false
    glibc: "2.27"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13", "3.14"]
    download: 38966798
    disk: 139652550
  "4.7.1":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_19
    uses_cudnn: false
    glibc: "2.27"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13", "3.14"]
    download: 38966728
    disk: 139652294
  "4.7.2":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_19
    uses_cudnn: false
    glibc: "2.27"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13", "3.14"]
    download: 38984169
    disk: 139665678
  "4.8.0":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_19
    uses_cudnn: false
    glibc: "2.27"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13", "3.14"]
    download: 39491984
    disk: 139934055
  "4.8.1":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_19
    uses_cudnn: false
    glibc: "2.27"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13", "3.14"]
    download: 39494736
    disk: 139950532
  "4.8.2":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_19
    uses_cudnn: false
    glibc: "2.27"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13", "3.14"]
    download: 39521307
    disk: 140020650
  "4.8.3":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_19
    uses_cudnn: false
    glibc: "2.27"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13", "3.14"]
    download: 40230282
    disk: 142526337
  "4.8.4":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_19
    uses_cudnn: false
    glibc: "2.27"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13", "3.14", "3.15"]
    download: 42613272
    disk: 151968081
  "4.8.5":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_19
    uses_cudnn: false
    glibc: "2.27"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13", "3.14", "3.15"]
    download: 42752028
    disk: 152450488
  "4.9.1":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_19
    uses_cudnn: false
    glibc: "2.27"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13", "3.14", "3.15"]
    download: 28291589
    disk: 88844117
  "4.9.2":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_19
    uses_cudnn: false
    glibc: "2.27"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13", "3.14", "3.15"]
    download: 28292410
    disk: 88848894
  "4.9.3":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_19
    uses_cudnn: false
    glibc: "2.27"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13", "3.14", "3.15"]
    download: 28295993
    disk: 88863010
  "4.9.4":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_19
    uses_cudnn: false
    glibc: "2.27"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13", "3.14", "3.15"]
    download: 28796017
    disk: 89813914
  "4.9.5":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_19
    uses_cudnn: false
    glibc: "2.27"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13", "3.14", "3.15"]
    download: 30678957
    disk: 96604241
  "4.9.6":
    cuda: "12.0"
    cudnn: "9"
    sm: []
    ptx: null
    libraries: *libraries_19
    uses_cudnn: false
    glibc: "2.27"
    python: ["3.9", "3.10", "3.11", "3.12", "3.13", "3.14", "3.15"]
    download: 31254719
    disk: 97845642
cuda_toolkit:
  "11.1":
    - cuda: "11.1"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      wheels: {}
    - architecture: "aarch64"
      cuda: "11.1"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      wheels: {}
  "11.2":
    - cuda: "11.2"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      wheels: {}
    - architecture: "aarch64"
      cuda: "11.2"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      wheels: {}
  "11.3":
    - cuda: "11.3"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      wheels: {}
    - architecture: "aarch64"
      cuda: "11.3"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      wheels: {}
  "11.4":
    - cuda: "11.4"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      wheels: {}
    - architecture: "aarch64"
      cuda: "11.4"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      wheels: {}
  "11.5":
    - cuda: "11.5"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      wheels: {}
    - architecture: "aarch64"
      cuda: "11.5"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      wheels: {}
  "11.6":
    - cuda: "11.6"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      wheels: {}
    - architecture: "aarch64"
      cuda: "11.6"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      wheels: {}
  "11.7":
    - cuda: "11.7"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      wheels: {}
    - architecture: "aarch64"
      cuda: "11.7"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      wheels: {}
  "11.8":
    - cuda: "11.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      wheels: &wheels_20
        nvidia-cublas-cu11: "11.11.3.6"
        nvidia-cuda-cupti-cu11: "11.8.87"
        nvidia-cuda-nvcc-cu11: "11.8.89"
        nvidia-cuda-nvrtc-cu11: "11.8.89"
        nvidia-cuda-runtime-cu11: "11.8.89"
        nvidia-cufft-cu11: "10.9.0.58"
        nvidia-curand-cu11: "10.3.0.86"
        nvidia-cusolver-cu11: "11.4.1.48"
        nvidia-cusparse-cu11: "11.7.5.86"
    - cuda: "11.8"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_2
      wheels: *wheels_20
    - architecture: "aarch64"
      cuda: "11.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_2
      wheels: *wheels_20
    - architecture: "aarch64"
      cuda: "11.8"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_2
      wheels: *wheels_20
  "12.0":
    - cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: &wheels_21
        nvidia-cublas-cu12: "12.0.2.224"
        nvidia-cuda-cupti-cu12: "12.0.146"
        nvidia-cuda-nvcc-cu12: "12.0.140"
        nvidia-cuda-nvrtc-cu12: "12.0.140"
        nvidia-cuda-runtime-cu12: "12.0.146"
        nvidia-cufft-cu12: "11.0.1.95"
        nvidia-curand-cu12: "10.3.1.124"
        nvidia-cusolver-cu12: "11.4.3.1"
        nvidia-cusparse-cu12: "12.0.1.140"
        nvidia-nvjitlink-cu12: "12.0.140"
    - cuda: "12.0"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_21
    - architecture: "aarch64"
      cuda: "12.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_21
    - architecture: "aarch64"
      cuda: "12.0"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_21
  "12.1":
    - cuda: "12.1"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: &wheels_22
        nvidia-cublas-cu12: "12.1.3.1"
        nvidia-cuda-cupti-cu12: "12.1.105"
        nvidia-cuda-nvcc-cu12: "12.1.105"
        nvidia-cuda-nvrtc-cu12: "12.1.105"
        nvidia-cuda-runtime-cu12: "12.1.105"
        nvidia-cufft-cu12: "11.0.2.54"
        nvidia-curand-cu12: "10.3.2.106"
        nvidia-cusolver-cu12: "11.4.5.107"
        nvidia-cusparse-cu12: "12.1.0.106"
        nvidia-nvjitlink-cu12: "12.1.105"
    - cuda: "12.1"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_22
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_22
    - architecture: "aarch64"
      cuda: "12.1"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_22
  "12.2":
    - cuda: "12.2"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: &wheels_23
        nvidia-cublas-cu12: "12.2.5.6"
        nvidia-cuda-cupti-cu12: "12.2.142"
        nvidia-cuda-nvcc-cu12: "12.2.140"
        nvidia-cuda-nvrtc-cu12: "12.2.140"
        nvidia-cuda-runtime-cu12: "12.2.140"
        nvidia-cufft-cu12: "11.0.8.103"
        nvidia-curand-cu12: "10.3.3.141"
        nvidia-cusolver-cu12: "11.5.2.141"
        nvidia-cusparse-cu12: "12.1.2.141"
        nvidia-nvjitlink-cu12: "12.2.140"
    - cuda: "12.2"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_23
    - architecture: "aarch64"
      cuda: "12.2"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_23
    - architecture: "aarch64"
      cuda: "12.2"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_23
  "12.3":
    - cuda: "12.3"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: &wheels_24
        nvidia-cublas-cu12: "12.3.4.1"
        nvidia-cuda-cupti-cu12: "12.3.101"
        nvidia-cuda-nvcc-cu12: "12.3.107"
        nvidia-cuda-nvrtc-cu12: "12.3.107"
        nvidia-cuda-runtime-cu12: "12.3.101"
        nvidia-cufft-cu12: "11.0.12.1"
        nvidia-curand-cu12: "10.3.4.107"
        nvidia-cusolver-cu12: "11.5.4.101"
        nvidia-cusparse-cu12: "12.2.0.103"
        nvidia-nvjitlink-cu12: "12.3.101"
    - cuda: "12.3"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_24
    - architecture: "aarch64"
      cuda: "12.3"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_24
    - architecture: "aarch64"
      cuda: "12.3"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_24
  "12.4":
    - cuda: "12.4"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: &wheels_25
        nvidia-cublas-cu12: "12.4.5.8"
        nvidia-cuda-cupti-cu12: "12.4.127"
        nvidia-cuda-nvcc-cu12: "12.4.131"
        nvidia-cuda-nvrtc-cu12: "12.4.127"
        nvidia-cuda-runtime-cu12: "12.4.127"
        nvidia-cufft-cu12: "11.2.1.3"
        nvidia-curand-cu12: "10.3.5.147"
        nvidia-cusolver-cu12: "11.6.1.9"
        nvidia-cusparse-cu12: "12.3.1.170"
        nvidia-nvjitlink-cu12: "12.4.127"
    - cuda: "12.4"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_25
    - architecture: "aarch64"
      cuda: "12.4"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_25
    - architecture: "aarch64"
      cuda: "12.4"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_25
  "12.5":
    - cuda: "12.5"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: &wheels_26
        nvidia-cublas-cu12: "12.5.2.13"
        nvidia-cuda-cupti-cu12: "12.5.39"
        nvidia-cuda-nvcc-cu12: "12.5.40"
        nvidia-cuda-nvrtc-cu12: "12.5.40"
        nvidia-cuda-runtime-cu12: "12.5.39"
        nvidia-cufft-cu12: "11.2.3.18"
        nvidia-curand-cu12: "10.3.6.39"
        nvidia-cusolver-cu12: "11.6.2.40"
        nvidia-cusparse-cu12: "12.4.1.24"
        nvidia-nvjitlink-cu12: "12.5.40"
    - cuda: "12.5"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_26
    - architecture: "aarch64"
      cuda: "12.5"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_26
    - architecture: "aarch64"
      cuda: "12.5"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_26
  "12.6":
    - cuda: "12.6"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: &wheels_27
        nvidia-cublas-cu12: "12.6.4.1"
        nvidia-cuda-cupti-cu12: "12.6.80"
        nvidia-cuda-nvcc-cu12: "12.6.85"
        nvidia-cuda-nvrtc-cu12: "12.6.85"
        nvidia-cuda-runtime-cu12: "12.6.77"
        nvidia-cufft-cu12: "11.3.0.4"
        nvidia-curand-cu12: "10.3.7.77"
        nvidia-cusolver-cu12: "11.7.1.2"
        nvidia-cusparse-cu12: "12.5.4.2"
        nvidia-nvjitlink-cu12: "12.6.85"
    - cuda: "12.6"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_27
    - architecture: "aarch64"
      cuda: "12.6"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_27
    - architecture: "aarch64"
      cuda: "12.6"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_27
  "12.8":
    - cuda: "12.8"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: &wheels_28
        nvidia-cublas-cu12: "12.8.5.5"
        nvidia-cuda-cupti-cu12: "12.8.90"
        nvidia-cuda-nvcc-cu12: "12.8.93"
        nvidia-cuda-nvrtc-cu12: "12.8.93"
        nvidia-cuda-runtime-cu12: "12.8.90"
        nvidia-cufft-cu12: "11.3.3.83"
        nvidia-curand-cu12: "10.3.9.90"
        nvidia-cusolver-cu12: "11.7.3.90"
        nvidia-cusparse-cu12: "12.5.8.93"
        nvidia-nvjitlink-cu12: "12.8.93"
    - cuda: "12.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_28
    - architecture: "aarch64"
      cuda: "12.8"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_28
    - architecture: "aarch64"
      cuda: "12.8"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_28
  "12.9":
    - cuda: "12.9"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: &wheels_29
        nvidia-cublas-cu12: "12.9.2.10"
        nvidia-cuda-cupti-cu12: "12.9.79"
        nvidia-cuda-nvcc-cu12: "12.9.86"
        nvidia-cuda-nvrtc-cu12: "12.9.86"
        nvidia-cuda-runtime-cu12: "12.9.79"
        nvidia-cufft-cu12: "11.4.1.4"
        nvidia-curand-cu12: "10.3.10.19"
        nvidia-cusolver-cu12: "11.7.5.82"
        nvidia-cusparse-cu12: "12.5.10.65"
        nvidia-nvjitlink-cu12: "12.9.86"
    - cuda: "12.9"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_29
    - architecture: "aarch64"
      cuda: "12.9"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_29
    - architecture: "aarch64"
      cuda: "12.9"
      cudnn: "8"
      sm: []
      ptx: null
      libraries: *libraries_4
      wheels: *wheels_29
  "13.0":
    - cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      wheels: &wheels_30
        nvidia-cublas: "13.1.1.3"
        nvidia-cuda-cupti: "13.0.85"
        nvidia-cuda-nvrtc: "13.0.88"
        nvidia-cuda-runtime: "13.0.96"
        nvidia-cufft: "12.0.0.61"
        nvidia-curand: "10.4.0.35"
        nvidia-cusolver: "12.0.4.66"
        nvidia-cusparse: "12.6.3.3"
        nvidia-nvjitlink: "13.0.88"
    - architecture: "aarch64"
      cuda: "13.0"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      wheels: *wheels_30
  "13.1":
    - cuda: "13.1"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      wheels: &wheels_31
        nvidia-cublas: "13.2.2.2"
        nvidia-cuda-cupti: "13.1.115"
        nvidia-cuda-nvrtc: "13.1.115"
        nvidia-cuda-runtime: "13.1.80"
        nvidia-cufft: "12.1.0.78"
        nvidia-curand: "10.4.1.81"
        nvidia-cusolver: "12.0.9.81"
        nvidia-cusparse: "12.7.3.1"
        nvidia-nvjitlink: "13.1.115"
    - architecture: "aarch64"
      cuda: "13.1"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      wheels: *wheels_31
  "13.2":
    - cuda: "13.2"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      wheels: &wheels_32
        nvidia-cublas: "13.4.1.3"
        nvidia-cuda-cupti: "13.2.86"
        nvidia-cuda-nvrtc: "13.2.86"
        nvidia-cuda-runtime: "13.2.86"
        nvidia-cufft: "12.2.0.57"
        nvidia-curand: "10.4.2.66"
        nvidia-cusolver: "12.2.0.11"
        nvidia-cusparse: "12.7.10.12"
        nvidia-nvjitlink: "13.2.86"
    - architecture: "aarch64"
      cuda: "13.2"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      wheels: *wheels_32
  "13.3":
    - cuda: "13.3"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      wheels: &wheels_33
        nvidia-cublas: "13.6.0.2"
        nvidia-cuda-cupti: "13.3.75"
        nvidia-cuda-nvrtc: "13.3.33"
        nvidia-cuda-runtime: "13.3.29"
        nvidia-cufft: "12.3.0.29"
        nvidia-curand: "10.4.3.29"
        nvidia-cusolver: "12.2.6.9"
        nvidia-cusparse: "12.8.2.51"
        nvidia-nvjitlink: "13.3.33"
    - architecture: "aarch64"
      cuda: "13.3"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      wheels: *wheels_33
  "13.4":
    - cuda: "13.4"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      wheels: &wheels_34
        nvidia-cublas: "13.8.0.4"
        nvidia-cuda-cupti: "13.4.92"
        nvidia-cuda-nvrtc: "13.4.92"
        nvidia-cuda-runtime: "13.4.92"
        nvidia-cufft: "12.4.0.43"
        nvidia-curand: "10.4.4.72"
        nvidia-cusolver: "12.3.5.3"
        nvidia-cusparse: "12.8.6.72"
        nvidia-nvjitlink: "13.4.92"
    - architecture: "aarch64"
      cuda: "13.4"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      wheels: *wheels_34
  "13.5":
    - cuda: "13.5"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      wheels: &wheels_35
        nvidia-cublas: "13.11.0.59"
        nvidia-cuda-cupti: "13.5.76"
        nvidia-cuda-nvrtc: "13.5.79"
        nvidia-cuda-runtime: "13.5.76"
        nvidia-cufft: "12.5.0.65"
        nvidia-curand: "10.4.5.76"
        nvidia-cusolver: "12.4.2.4"
        nvidia-cusparse: "12.9.8.2"
        nvidia-nvjitlink: "13.5.79"
    - architecture: "aarch64"
      cuda: "13.5"
      cudnn: "9"
      sm: []
      ptx: null
      libraries: *libraries_13
      wheels: *wheels_35
torch_pairs:
  torchvision:
    "0.9.0": "==1.8.0"
    "0.9.1": "==1.8.1"
    "0.10.0": "==1.9.0"
    "0.10.1": "==1.9.1"
    "0.11.1": "==1.10.0"
    "0.11.2": "==1.10.1"
    "0.11.3": "==1.10.2"
    "0.12.0": "==1.11.0"
    "0.13.0": "==1.12.0"
    "0.13.1": "==1.12.1"
    "0.14.0": "==1.13.0"
    "0.14.1": "==1.13.1"
    "0.15.1": "==2.0.0"
    "0.15.2": "==2.0.1"
    "0.16.0": "==2.1.0"
    "0.16.1": "==2.1.1"
    "0.16.2": "==2.1.2"
    "0.17.0": "==2.2.0"
    "0.17.1": "==2.2.1"
    "0.17.2": "==2.2.2"
    "0.18.0": "==2.3.0"
    "0.18.1": "==2.3.1"
    "0.19.0": "==2.4.0"
    "0.19.1": "==2.4.1"
    "0.20.0": "==2.5.0"
    "0.20.1": "==2.5.1"
    "0.21.0": "==2.6.0"
    "0.22.0": "==2.7.0"
    "0.22.1": "==2.7.1"
    "0.23.0": "==2.8.0"
    "0.24.0": "==2.9.0"
    "0.24.1": "==2.9.1"
    "0.25.0": "==2.10.0"
    "0.26.0": "==2.11.0"
    "0.27.0": "==2.12.0"
    "0.27.1": "==2.12.1"
    "0.28.0": "==2.13.0"
    "0.29.0": "==2.14.0"
    "0.29.1": ">=2.14.0"
    "0.29.2": ">=2.14.0"
  torchaudio:
    "0.8.0": "==1.8.0"
    "0.8.1": "==1.8.1"
    "0.9.0": "==1.9.0"
    "0.9.1": "==1.9.1"
    "0.10.0": "==1.10.0"
    "0.10.1": "==1.10.1"
    "0.10.2": "==1.10.2"
    "0.11.0": "==1.11.0"
    "0.12.0": "==1.12.0"
    "0.12.1": "==1.12.1"
    "0.13.0": "==1.13.0"
    "0.13.1": "==1.13.1"
    "2.0.1": "==2.0.0"
    "2.0.2": "==2.0.1"
    "2.1.0": "==2.1.0"
    "2.1.1": "==2.1.1"
    "2.1.2": "==2.1.2"
    "2.2.0": "==2.2.0"
    "2.2.1": "==2.2.1"
    "2.2.2": "==2.2.2"
    "2.3.0": "==2.3.0"
    "2.3.1": "==2.3.1"
    "2.4.0": "==2.4.0"
    "2.4.1": "==2.4.1"
    "2.5.0": "==2.5.0"
    "2.5.1": "==2.5.1"
    "2.6.0": "==2.6.0"
    "2.7.0": "==2.7.0"
    "2.7.1": "==2.7.1"
    "2.8.0": "==2.8.0"
    "2.9.0": "==2.9.0"
    "2.9.1": "==2.9.1"
    "2.10.0": "==2.10.0"
    "2.11.0": ">=2.11"
    "2.11.1": ">=2.11"
