#include "core/engine/common/device.h"

#include <malloc.h>

namespace paceline {
namespace {

/// On the CPU, work is done by the time that it has been queued, so a mark is simply the present time.
class HostClock : public DeviceClock {
public:
    explicit HostClock(const Recorder& recorder) : recorder_(recorder) {}

    void mark() override { marks_.push_back(recorder_.now()); }
    double readMark() override {
        const double seconds = marks_.front();
        marks_.pop_front();
        return seconds;
    }

private:
    const Recorder& recorder_;
    std::deque<double> marks_;
};

/// PyTorch's default flag turns an event's timing off. Newer versions have renamed the one that keeps it on.
template <typename Flag = c10::EventFlag>
constexpr Flag timingFlag() {
    if constexpr (requires { Flag::TIMING; }) {
        return Flag::TIMING;
    } else {
        return Flag::BACKEND_DEFAULT;
    }
}

/// Times a GPU's work with events, as torch.cuda.Event does.
///
/// Events give only single-precision differences, so each is measured from the one before it. Whenever all marks
/// have been read, the device is idle, and the chain of events is tied to the host's clock again.
class EventClock : public DeviceClock {
public:
    EventClock(at::Device device, const Recorder& recorder) : device_(device), recorder_(recorder) {}

    void mark() override {
        const bool allMarksAreRead = events_.size() <= 1;
        if (allMarksAreRead) {
            events_.clear();
            recordEvent();
            events_.front().synchronize();
            lastReadSeconds_ = recorder_.now();
        }
        recordEvent();
    }
    double readMark() override {
        constexpr int millisecondsPerSecond = 1000;
        events_[1].synchronize();
        lastReadSeconds_ += events_[0].elapsedTime(events_[1]) / millisecondsPerSecond;
        events_.pop_front();
        return lastReadSeconds_;
    }

private:
    void recordEvent() {
        events_.emplace_back(device_.type(), timingFlag());
        events_.back().record(c10::impl::VirtualGuardImpl(device_.type()).getStream(device_));
    }

    at::Device device_;
    const Recorder& recorder_;
    std::deque<c10::Event> events_; ///< The first is the last one that was read, and the rest are unread.
    double lastReadSeconds_ = 0;
};

/// Calls `use` with the device's default generator, under the generator's lock.
template <typename Use>
auto withGenerator(at::Device device, const Use& use) {
    at::Generator generator = at::globalContext().defaultGenerator(device);
    const std::lock_guard lock(generator.mutex());
    return use(generator);
}

} // namespace

std::unique_ptr<DeviceClock> makeClock(at::Device device, const Recorder& recorder) {
    if (device.is_cpu()) {
        return std::make_unique<HostClock>(recorder);
    }
    return std::make_unique<EventClock>(device, recorder);
}

at::TensorOptions stagingOptions(at::Device device, at::ScalarType type) {
    return at::TensorOptions(type).pinned_memory(!device.is_cpu());
}

Tensor startCopyToHost(const Tensor& tensor) {
    if (tensor.is_cpu()) {
        return tensor;
    }
    const Tensor onHost = at::empty(tensor.sizes(), stagingOptions(tensor.device(), tensor.scalar_type()));
    return onHost.copy_(tensor, /*non_blocking=*/true);
}

void finishQueuedWork(at::Device device) {
    if (!device.is_cpu()) {
        c10::impl::VirtualGuardImpl(device.type()).getStream(device).synchronize();
    }
}

void recordOnCurrentStream(const Tensor& tensor) {
    if (!tensor.is_cpu()) {
        tensor.record_stream(c10::impl::VirtualGuardImpl(tensor.device().type()).getStream(tensor.device()));
    }
}

BackgroundWork::BackgroundWork(at::Device device) : device_(device) {
    // The training thread has already fixed its own thread count, so this doesn't change it.
    at::set_num_threads(1);
    if (!device.is_cpu()) {
        // All rounds share one stream, because the caching allocator keeps freed memory apart for each stream.
        static const c10::Stream stream = c10::impl::VirtualGuardImpl(device.type()).getNewStream(device);
        stream_.reset_stream(stream);
    }
}

BackgroundWork::~BackgroundWork() {
    try {
        finishQueuedWork(device_);
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the training thread meets the same error
    }
}

Tensor copyBesideTraining(const Tensor& tensor, at::Device device) {
    const c10::impl::VirtualGuardImpl runtime(device.type());
    static const c10::Stream copyStream = runtime.getNewStream(device);
    const c10::StreamGuard guard(copyStream);
    Tensor copy = tensor.to(device);
    // Otherwise the next copy could reuse this memory while a training kernel still reads it.
    copy.record_stream(runtime.getDefaultStream(device));
    return copy;
}

Tensor randomState(at::Device device) {
    return withGenerator(device, [](at::Generator& generator) { return generator.get_state(); });
}

void setRandomState(at::Device device, const Tensor& state) {
    withGenerator(device, [&](at::Generator& generator) { generator.set_state(state); });
}

void seedRandom(at::Device device, uint64_t seed) {
    withGenerator(device, [&](at::Generator& generator) { generator.set_current_seed(seed); });
}

void tuneProcess(at::Device device, int threads) {
    at::set_num_threads(threads);
    at::internal::lazy_init_num_threads();
    if (device.is_cpu()) {
        // Every step frees and allocates the same activations. By default glibc hands that memory back to the kernel
        // each time, and the next step pays a page fault for every 4 KiB of it.
        constexpr int mmapThresholdBytes = 32 << 20;
        constexpr int trimThresholdBytes = 1 << 30;
        mallopt(M_MMAP_THRESHOLD, mmapThresholdBytes);
        mallopt(M_TRIM_THRESHOLD, trimThresholdBytes);
    }
}

Autocast::Autocast(at::Device device, Precision precision)
    : device_(device.type()), enabled_(precision != Precision::Fp32) {
    if (enabled_) {
        at::autocast::set_autocast_dtype(device_, precision == Precision::Bf16 ? at::kBFloat16 : at::kHalf);
        at::autocast::set_autocast_enabled(device_, true);
    }
}

Autocast::~Autocast() {
    if (enabled_) {
        at::autocast::set_autocast_enabled(device_, false);
        at::autocast::clear_cache();
    }
}

} // namespace paceline
