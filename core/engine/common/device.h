#pragma once

// The operations that differ between a rank on the CPU and a rank on a GPU. They use only LibTorch's generic device
// interfaces, so the engine builds without CUDA's headers.

#include "core/contract/choices.h"
#include "core/engine/common/libtorch.h"
#include "core/recording/step_log.h"

namespace paceline {

/// Makes the clock that times steps. On the CPU it reads the host's clock. On a GPU it records device events and reads
/// them later, so timing doesn't synchronise every step.
std::unique_ptr<DeviceClock> makeClock(at::Device device, const Recorder& recorder);

/// The options for host memory that is copied to or from `device`. It is pinned for a GPU, so the copy doesn't block.
at::TensorOptions stagingOptions(at::Device device, at::ScalarType type);

/// Starts a non-blocking copy to the host. It is complete once a later mark of the device's clock has been read.
Tensor startCopyToHost(const Tensor& tensor);

/// Synchronises this thread's current stream. It does nothing on the CPU.
void finishQueuedWork(at::Device device);

/// Keeps the memory of a tensor that another stream has made until the current stream's work with it is done.
void recordOnCurrentStream(const Tensor& tensor);

/// Keeps the work of a background thread out of the training thread's way. The thread that creates it uses a side
/// stream, and starts no second pool of intra-op threads. The thread count is not restored, so the thread should end
/// with this object. The destructor waits for the stream, so the training thread may free whatever that has used.
class BackgroundWork {
public:
    explicit BackgroundWork(at::Device device);
    BackgroundWork(const BackgroundWork&) = delete;
    BackgroundWork& operator=(const BackgroundWork&) = delete;
    ~BackgroundWork();

private:
    at::Device device_;
    c10::OptionalStreamGuard stream_;
};

/// Copies a tensor to a GPU on a stream of its own, and waits for that copy but not for the training's kernels. The
/// result may be used on the default stream, by any thread.
Tensor copyBesideTraining(const Tensor& tensor, at::Device device);

/// The state of the default generator of `device`, which dropout draws from.
Tensor randomState(at::Device device);
void setRandomState(at::Device device, const Tensor& state);
void seedRandom(at::Device device, uint64_t seed);

/// Sets the number of intra-op threads, and on the CPU tunes malloc for training. It affects the whole process.
void tuneProcess(at::Device device, int threads);

/// `torch.autocast` as a scope guard. With fp32 it does nothing.
class Autocast {
public:
    Autocast(at::Device device, Precision precision);
    Autocast(const Autocast&) = delete;
    Autocast& operator=(const Autocast&) = delete;
    ~Autocast();

private:
    at::DeviceType device_;
    bool enabled_;
};

} // namespace paceline
