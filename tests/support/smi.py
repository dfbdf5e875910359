"""What nvidia-smi says of a sound GPU, in its own layout. tests/outside/test_recordings.py has real answers."""

EVERYTHING = """
Attached GPUs                             : 1
GPU 00000000:3B:00.0
    Product Name                          : NVIDIA H100
    Product Brand                         : NVIDIA
    MIG Mode
        Current                           : Disabled
    GPU UUID                              : GPU-1
    GPU Recovery Action                   : None
    PCI
        GPU Link Info
            PCIe Generation
                Max                       : 5
                Current                   : 1
            Link Width
                Max                       : 16x
                Current                   : 16x
    Performance State                     : P8
    Clocks Event Reasons
        SW Power Cap                      : Active
        HW Slowdown                       : Not Active
    ECC Errors
        Volatile
            DRAM Correctable              : 7
            DRAM Uncorrectable            : 0
        Aggregate
            DRAM Uncorrectable            : 3
            SRAM Threshold Exceeded       : No
    Remapped Rows
        Uncorrectable Error               : 3
        Pending                           : No
        Remapping Failure Occurred        : No
    Fabric
        State                             : Completed
        Status                            : Success
"""
NVLINKS = "GPU 0: NVIDIA H100 (UUID: GPU-1)\n\t Link 0: 26.562 GB/s\n\t Link 1: 26.562 GB/s\n"


def edited(*changes, text=EVERYTHING):
    """Each change is the start of a line, as in `Pending` or `Current=16x`, and its new value."""
    lines = text.splitlines()
    for start, value in changes:
        name, _, old = start.partition("=")
        place = next(at for at, line in enumerate(lines) if line.strip().startswith(name) and line.endswith(old))
        lines[place] = f"{lines[place].partition(': ')[0]}: {value}"
    return "\n".join(lines) + "\n"
