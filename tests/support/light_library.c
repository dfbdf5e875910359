/* A stand-in for each CUDA library and each part of cuDNN 9.3. It tells its version, and computes nothing. */
#include <stddef.h>

#define PROPERTY(name) int name##GetProperty(int part, int *value) { *value = part ? 0 : MAJOR; return 0; }
PROPERTY(cublas) PROPERTY(cufft) PROPERTY(curand) PROPERTY(cusolver) PROPERTY(cusparse)

int cudaRuntimeGetVersion(int *version) { *version = 12050; return 0; }
size_t cudnnGetVersion(void) { return 90300; }
size_t cudnnGetCudartVersion(void) { return 12050; }
int cudnnGraphVersionCheck(void) { return 0; }
int cudnnOpsVersionCheck(void) { return 0; }
int cudnnCnnVersionCheck(void) { return 0; }
