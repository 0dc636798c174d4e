/* In place of libnvidia-ml.so.1: a card that gives every figure, one that is lost, and one that gives few.
   OLD_DRIVER leaves the newer memory call out. STAND_IN says what else goes wrong, and it hangs once the file
   STAND_IN_HANGS_ON exists. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { Success = 0, NotSupported = 3, DriverNotLoaded = 9, GpuIsLost = 15, VersionMismatch = 25 };
typedef struct { unsigned version; unsigned long long total, reserved, free, used; } MemoryV2;

/* A handle needs all of a pointer's bits. */
static const uintptr_t first = (uintptr_t)1 << 40;

static int is(const char* fault) { return strcmp(getenv("STAND_IN"), fault) == 0; }
static int give(uintptr_t gpu, unsigned* place, unsigned value) {
    *place = value;
    return gpu == first ? Success : NotSupported;
}

int nvmlInit_v2(void) { return is("no driver") ? DriverNotLoaded : Success; }
int nvmlDeviceGetCount_v2(unsigned* count) {
    while (is("hangs") || access(getenv("STAND_IN_HANGS_ON"), F_OK) == 0) {
        sleep(1);
    }
    return give(first, count, 3);
}
int nvmlDeviceGetHandleByIndex_v2(unsigned index, uintptr_t* gpu) {
    *gpu = first + index;
    return index == 1 ? GpuIsLost : Success;
}
int nvmlDeviceGetUUID(uintptr_t gpu, char* uuid, unsigned room) {
    snprintf(uuid, room, "GPU-%d", (int)(gpu - first));
    return Success;
}
int nvmlDeviceGetUtilizationRates(uintptr_t gpu, unsigned* rates) {
    rates[1] = 12;
    return give(gpu, rates, 87);
}
int nvmlDeviceGetPowerUsage(uintptr_t gpu, unsigned* milliwatts) { return give(gpu, milliwatts, 312460); }
int nvmlDeviceGetTemperature(uintptr_t gpu, int sensor, unsigned* degrees) { return give(gpu, degrees, 61 + sensor); }
int nvmlDeviceGetMemoryInfo(uintptr_t gpu, unsigned long long* figures) {
    figures[0] = 80ULL << 30;
    figures[1] = 73ULL << 30;
    figures[2] = 7ULL << 30;
    return gpu == first ? Success : NotSupported;
}
#ifndef OLD_DRIVER
int nvmlDeviceGetMemoryInfo_v2(uintptr_t gpu, MemoryV2* memory) {
    if (memory->version != (sizeof(MemoryV2) | 2U << 24)) {
        return VersionMismatch;
    }
    *memory = (MemoryV2){memory->version, 80ULL << 30, 1ULL << 30, 73ULL << 30, 6ULL << 30};
    return gpu == first ? Success : NotSupported;
}
#endif
