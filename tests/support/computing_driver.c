/* Stand-ins for the driver and cuDNN whose "GPU" is this process's memory, so a convolution can be right or wrong.
 * GPU_FREE_MB and GPU_WRONG in the environment steer them. */
#include <stdlib.h>
#include <string.h>
#include "libcuda.c"

typedef unsigned long long pointer;
typedef struct { int n, c, h, w; } shape;

int cuDevicePrimaryCtxRetain(void **context, int device) { return 0; }
int cuDevicePrimaryCtxRelease(int device) { return 0; }
int cuCtxSetCurrent(void *context) { return 0; }
int cuCtxSynchronize(void) { return 0; }
int cuMemAlloc_v2(pointer *at, size_t size) { *at = (pointer)malloc(size); return 0; }
int cuMemcpyHtoD_v2(pointer to, const void *from, size_t size) { memcpy((void *)to, from, size); return 0; }
int cuMemcpyDtoH_v2(void *to, pointer from, size_t size) { memcpy(to, (void *)from, size); return 0; }

int cuModuleLoadData(void **module, const char *ptx) { return strstr(ptx, ".entry convolve(") ? 0 : 218; }
int cuModuleGetFunction(void **function, void *module, const char *name) { return strcmp(name, "convolve") ? 500 : 0; }

int nvmlDeviceGetHandleByPciBusId_v2(const char *address, void **handle) { return 0; }
int nvmlDeviceGetMemoryInfo(void *handle, unsigned long long *memory) {
    memory[0] = 16ULL << 30;
    memory[1] = getenv("GPU_FREE_MB") ? atoll(getenv("GPU_FREE_MB")) << 20 : memory[0];
    return 0;
}

static int make(shape **made) { *made = malloc(sizeof(shape)); return 0; }
size_t cudnnGetVersion(void) { return 90300; }
size_t cudnnGetCudartVersion(void) { return 12050; }
int cudnnGraphVersionCheck(void) { return 0; }
int cudnnOpsVersionCheck(void) { return 0; }
int cudnnCnnVersionCheck(void) { return 0; }
int cudnnCreate(shape **handle) { return make(handle); }
int cudnnDestroy(shape *handle) { return 0; }
int cudnnCreateTensorDescriptor(shape **made) { return make(made); }
int cudnnCreateFilterDescriptor(shape **made) { return make(made); }
int cudnnCreateConvolutionDescriptor(shape **made) { return make(made); }
int cudnnSetTensor4dDescriptor(shape *s, int format, int type, int n, int c, int h, int w) { *s = (shape){n, c, h, w}; return 0; }
int cudnnSetFilter4dDescriptor(shape *s, int type, int format, int k, int c, int h, int w) { *s = (shape){k, c, h, w}; return 0; }
int cudnnSetConvolution2dDescriptor(shape *s, int a, int b, int u, int v, int c, int d, int mode, int type) { return mode == 1 ? 0 : 2000; }
int cudnnGetConvolutionForwardWorkspaceSize(void *h, void *x, void *w, void *c, void *y, int algorithm, size_t *size) { *size = 0; return 0; }

int cudnnConvolutionForward(void *handle, const float *alpha, shape *xs, const float *x, shape *ws, const float *w, void *convolution,
                            int algorithm, void *workspace, size_t size, const float *beta, shape *ys, float *y) {
    for (int at = 0; at < ys->c * ys->h * ys->w; at++) {
        int k = at / (ys->h * ys->w), row = at / ys->w % ys->h, column = at % ys->w, taps = ws->c * ws->h * ws->w;
        float sum = 0;
        for (int tap = 0; tap < taps; tap++)
            sum += w[k * taps + tap] * x[(tap / (ws->h * ws->w) * xs->h + row + tap / ws->w % ws->h) * xs->w + column + tap % ws->w];
        y[at] = *alpha * sum + *beta * y[at];
    }
    if (getenv("GPU_WRONG")) y[17] = atof(getenv("GPU_WRONG"));
    return 0;
}

/* It computes what the PTX stands for, by the launch's own shape. tests/unit/test_driver_alone.py runs the PTX itself. */
int cuLaunchKernel(void *function, unsigned filters, unsigned gy, unsigned gz, unsigned columns, unsigned rows, unsigned bz,
                   unsigned shared, void *stream, float ***parameters, void **extra) {
    shape image = {1, 3, 8, 8}, weights = {filters, 3, 3, 3}, output = {1, filters, rows, columns};
    float one = 1, zero = 0;
    return cudnnConvolutionForward(0, &one, &image, *parameters[0], &weights, *parameters[1], 0, 0, 0, 0, &zero, &output, *parameters[2]);
}
