/* A stand-in for the driver's library that offers one GPU and can compute nothing.
 * It is enough to make TensorFlow check every CUDA library and list the GPU. */
#include <stdio.h>
#include <stdlib.h>

int cuInit(unsigned flags) { return 0; }
int cuDriverGetVersion(int *version) { *version = 12080; return 0; }
int cuDeviceGetCount(int *count) { *count = 1; return 0; }
int cuDeviceGet(int *device, int ordinal) { *device = ordinal; return 0; }
#ifdef MIG
/* A process sees one slice: that of GPU n with CUDA_VISIBLE_DEVICES=MIG-n, and otherwise that of the first. */
static int slot(void) { const char *uuid = getenv("CUDA_VISIBLE_DEVICES"); return uuid ? atoi(uuid + 4) : 0; }
#define NAME "Stand-in GPU MIG 3g.40gb"
#else
static int slot(void) { return 0; }
#define NAME "Stand-in GPU"
#endif
int cuDeviceGetName(char *name, int length, int device) { snprintf(name, length, NAME); return 0; }
int cuDeviceGetPCIBusId(char *id, int length, int device) { snprintf(id, length, "0000:%X:00.0", 0x3B + slot()); return 0; }
int cuDeviceTotalMem_v2(size_t *bytes, int device) { *bytes = (size_t)16 << 30; return 0; }
int cuDeviceComputeCapability(int *major, int *minor, int device) { *major = 8; *minor = 0; return 0; }

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };
    *value = attribute == CAPABILITY_MAJOR ? 8 : attribute == CAPABILITY_MINOR ? 0 : 64;
    return 0;
}

/* The same file serves as NVML, without which TensorFlow 2.22 lists no GPU. */
int nvmlInit_v2(void) { return 0; }
