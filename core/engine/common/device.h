#pragma once

// All that differs between a CPU rank and a GPU rank.

#include "core/engine/common/libtorch.h"
#include "core/recording/step_log.h"

namespace paceline {

/// The host's clock for the CPU; device events, read later, for a GPU.
std::unique_ptr<DeviceClock> makeClock(at::Device device, const Recorder& recorder);

/// Memory for a batch on its way to `device`: pinned for a GPU, so that the copy doesn't block.
at::TensorOptions stagingFor(at::Device device, at::ScalarType type);

/// Starts a copy to the host. It is complete once a later mark of the device's clock has been read.
Tensor startCopyToHost(const Tensor& tensor);

/// Waits until the device has done all that this thread has queued.
void finishQueuedWork(at::Device device);

/// While it lives, the work of the thread that made it stays out of the training thread's way: on a stream of its own,
/// and without a second pool of threads. For a thread that ends with it.
class BackgroundWork {
public:
    explicit BackgroundWork(at::Device device);

private:
    c10::OptionalStreamGuard stream_;
};

/// The state of the generator that dropout uses on `device`.
Tensor randomState(at::Device device);
void setRandomState(at::Device device, const Tensor& state);
void seedRandom(at::Device device, uint64_t seed);

/// Process-wide settings that make steps faster.
void tuneProcess(at::Device device, int threads);

/// Runs eligible operations in `precision` (fp32, bf16 or fp16) for as long as it lives.
class Autocast {
public:
    Autocast(at::Device device, const std::string& precision);
    Autocast(const Autocast&) = delete;
    Autocast& operator=(const Autocast&) = delete;
    ~Autocast();

private:
    at::DeviceType device_;
    bool enabled_;
};

} // namespace paceline
