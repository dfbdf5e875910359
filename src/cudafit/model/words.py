"""The statuses and causes that cudafit reports. Their spellings are public, and never change."""

import enum
from typing import Any


class Word(str, enum.Enum):
    """A fixed word that prints, sorts and compares as its text."""

    def __str__(self) -> str:
        return str(self.value)

    def __format__(self, specification: str) -> str:
        return format(self.value, specification)

    @classmethod
    def _missing_(cls, value: object) -> Any:
        """Keep a word that a later release has written, as in a report that is merged here."""
        word = str.__new__(cls, value)
        word._name_ = word._value_ = str(value)
        return word


class Status(Word):
    """How a host or a stack is after a run."""

    READY = "ready"
    NO_GPU = "no-gpu"
    UNPROVEN = "unproven"
    REBOOT_NEEDED = "reboot-needed"
    DEFERRED = "deferred"
    BROKEN = "broken"
    REFUSED = "refused"
    UNREACHABLE = "unreachable"
    ROLLED_BACK = "rolled-back"
    PLANNED = "planned"
    MIRRORED = "mirrored"
    ABSENT = "absent"


class Cause(Word):
    """Why something does not work, or what a warning is about."""

    # Faults of a GPU stack. causes.py explains each.
    GPU_HARDWARE_FAULT = "gpu-hardware-fault"
    ROW_REMAP_FAILED = "row-remap-failed"
    ECC_UNCORRECTABLE = "ecc-uncorrectable"
    GPU_NEEDS_RESET = "gpu-needs-reset"
    GPU_MISSING = "gpu-missing"
    APT_SOURCE_CONFLICT = "apt-source-conflict"
    APT_KEY_INVALID = "apt-key-invalid"
    MODULE_BUILD_FAILED = "module-build-failed"
    NEXT_KERNEL_WITHOUT_MODULE = "next-kernel-without-module"
    DPKG_INTERRUPTED = "dpkg-interrupted"
    APT_DEPENDENCY_CONFLICT = "apt-dependency-conflict"
    SECURE_BOOT_BLOCKED = "secure-boot-blocked"
    NOUVEAU_LOADED = "nouveau-loaded"
    WRONG_MODULE_FLAVOR = "wrong-module-flavor"
    GPU_INIT_FAILED = "gpu-init-failed"
    WSL_1 = "wsl-1"
    WSL_DRIVER_CONFLICT = "wsl-driver-conflict"
    DRIVER_LIBRARY_MISMATCH = "driver-library-mismatch"
    FABRIC_MANAGER_MISSING = "fabric-manager-missing"
    FABRIC_NOT_READY = "fabric-not-ready"
    NVLINK_DOWN = "nvlink-down"
    ROW_REMAP_PENDING = "row-remap-pending"
    GPU_SLOWDOWN = "gpu-slowdown"
    PCIE_LINK_NARROW = "pcie-link-narrow"
    CONTAINER_RUNTIME_MISSING = "container-runtime-missing"
    CONTAINER_LOST_GPU = "container-lost-gpu"
    DRIVER_STUCK = "driver-stuck"
    LIBRARY_IMPOSTOR = "library-impostor"
    DEVICE_PERMISSION = "device-permission"
    DEVICES_HIDDEN = "devices-hidden"
    CPU_ONLY_BUILD = "cpu-only-build"
    DRIVER_TOO_OLD = "driver-too-old"
    DRIVER_MISSING = "driver-missing"
    CUDNN_VERSION_MISMATCH = "cudnn-version-mismatch"
    LIBRARY_SHADOWED = "library-shadowed"
    LIBRARY_MISSING = "library-missing"
    PACKAGE_MISMATCH = "package-mismatch"
    BUILD_NOT_FOUND = "build-not-found"
    TOOLKIT_MISMATCH = "toolkit-mismatch"
    HOST_COMPILER_UNSUPPORTED = "host-compiler-unsupported"
    BUILD_TOOLS_MISSING = "build-tools-missing"
    GPU_UNSUPPORTED = "gpu-unsupported"
    LIBDEVICE_MISSING = "libdevice-missing"
    PTXAS_MISSING = "ptxas-missing"
    GPU_MEMORY_EXHAUSTED = "gpu-memory-exhausted"
    SHARED_MEMORY_TOO_SMALL = "shared-memory-too-small"
    MODEL_SHAPE_MISMATCH = "model-shape-mismatch"
    FRAMEWORK_IMPORT_FAILED = "framework-import-failed"
    PROBE_TIMEOUT = "probe-timeout"
    PROBE_CRASHED = "probe-crashed"
    PROBE_FAILED = "probe-failed"
    # What stops a run, or is worth knowing about one.
    BAD_REQUEST = "bad-request"
    BUILD_FAILED = "build-failed"
    CHECKSUM_MISMATCH = "checksum-mismatch"
    DESKTOP_NEEDS_REBOOT = "desktop-needs-reboot"
    DISK_FULL = "disk-full"
    DRIVER_CHANGE_DEFERRED = "driver-change-deferred"
    DRIVER_KEPT = "driver-kept"
    DRIVER_UNMANAGED = "driver-unmanaged"
    ENVIRONMENT_NOT_ADOPTED = "environment-not-adopted"
    FILE_EDITED = "file-edited"
    GPU_BUSY = "gpu-busy"
    HOST_BUSY = "host-busy"
    HOST_UNREACHABLE = "host-unreachable"
    LEDGER_UNREADABLE = "ledger-unreadable"
    NO_SOURCE = "no-source"
    NO_SUDO = "no-sudo"
    PACKAGE_KEPT = "package-kept"
    PACKAGE_REMOVED = "package-removed"
    PACKAGES_LOCKED = "packages-locked"
    PROFILE_SHADOWS = "profile-shadows"
    PROJECT_ADAPTED = "project-adapted"
    REQUIREMENTS_CLASH = "requirements-clash"
    ROLLBACK_FAILED = "rollback-failed"
    ROLLOUT_STOPPED = "rollout-stopped"
    SCHEDULER_FAILED = "scheduler-failed"
    SOURCE_UNREACHABLE = "source-unreachable"
    STACK_KEPT = "stack-kept"
    STEP_FAILED = "step-failed"
    SURVEY_FAILED = "survey-failed"
    UNKNOWN_VERSION = "unknown-version"
    UNSUPPORTED_OS = "unsupported-os"
    UNSUPPORTED_VERSION = "unsupported-version"
    WORK_SAVED = "work-saved"


PROVEN = (Status.READY, Status.NO_GPU)
FAILING = (Status.BROKEN, Status.REFUSED, Status.UNREACHABLE, Status.ROLLED_BACK)
