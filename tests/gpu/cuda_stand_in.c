// Stands in for libcuda.so.1 on the host of nvidia_smi/mixed.txt. As CUDA does, it puts the fastest GPU first, which is
// the second on the bus. The compiler is given the two UUIDs, in hexadecimal.
#include <stdio.h>
#include <stdlib.h>

static const char* visible(void) {
    return getenv("CUDA_VISIBLE_DEVICES");
}

int cuInit(unsigned flags) {
    (void)flags;
    return visible()[0] > '1' ? 100 : 0;
}

int cuDeviceGetCount(int* count) {
    *count = visible()[1] == ',' ? 2 : 1;
    return 0;
}

int cuDeviceGet(int* device, int index) {
    *device = visible()[2 * index] - '0';
    return 0;
}

int cuDeviceGetUuid(unsigned char* uuid, int device) {
    const char* digits = device == 0 ? FASTEST_UUID : SLOWEST_UUID;
    for (int byte = 0; byte < 16; ++byte) {
        sscanf(digits + 2 * byte, "%2hhx", uuid + byte);
    }
    return 0;
}
