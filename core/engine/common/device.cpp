#include "core/engine/common/device.h"

#include <malloc.h>

namespace paceline {
namespace {

class HostClock : public DeviceClock {
public:
    explicit HostClock(const Recorder& recorder) : recorder_(recorder) {}

    void mark() override { marks_.push_back(recorder_.now()); }
    double readMark() override {
        const double time = marks_.front();
        marks_.pop_front();
        return time;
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

/// Events give only single-precision differences, so each is measured from the one before it. Whenever all marks
/// have been read the device is idle, and the chain is tied to the host's clock again.
class EventClock : public DeviceClock {
public:
    EventClock(at::Device device, const Recorder& recorder) : device_(device), recorder_(recorder) {}

    void mark() override {
        if (events_.size() <= 1) {
            events_.clear();
            record();
            events_.front().synchronize();
            time_ = recorder_.now();
        }
        record();
    }
    double readMark() override {
        events_[1].synchronize();
        time_ += events_[0].elapsedTime(events_[1]) / 1000;
        events_.pop_front();
        return time_;
    }

private:
    void record() {
        events_.emplace_back(device_.type(), timingFlag());
        events_.back().record(c10::impl::VirtualGuardImpl(device_.type()).getStream(device_));
    }

    at::Device device_;
    const Recorder& recorder_;
    std::deque<c10::Event> events_; ///< The first is the last one read, at time_.
    double time_ = 0;
};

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

at::TensorOptions stagingFor(at::Device device, at::ScalarType type) {
    return at::TensorOptions(type).pinned_memory(!device.is_cpu());
}

Tensor startCopyToHost(const Tensor& tensor) {
    if (tensor.is_cpu()) {
        return tensor;
    }
    return at::empty(tensor.sizes(), stagingFor(tensor.device(), tensor.scalar_type())).copy_(tensor, true);
}

void finishQueuedWork(at::Device device) {
    if (!device.is_cpu()) {
        c10::impl::VirtualGuardImpl(device.type()).getStream(device).synchronize();
    }
}

BackgroundWork::BackgroundWork(at::Device device) {
    // This leaves the count of the training thread, which has long had its own, as it is.
    at::set_num_threads(1);
    if (!device.is_cpu()) {
        // One for all rounds: the allocator keeps freed memory for each stream apart.
        static const c10::Stream stream = c10::impl::VirtualGuardImpl(device.type()).getNewStream(device);
        stream_.reset_stream(stream);
    }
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
        mallopt(M_MMAP_THRESHOLD, 32 << 20);
        mallopt(M_TRIM_THRESHOLD, 1 << 30);
    }
}

Autocast::Autocast(at::Device device, const std::string& precision)
    : device_(device.type()), enabled_(precision != "fp32") {
    if (enabled_) {
        at::autocast::set_autocast_dtype(device_, precision == "bf16" ? at::kBFloat16 : at::kHalf);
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
