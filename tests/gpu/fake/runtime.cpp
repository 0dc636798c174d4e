#include "tests/gpu/fake/runtime.h"

#include "tests/gpu/fake/memory.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>

namespace fake_gpu {
namespace {

/// A place in a stream, and the time at which the stream got there.
struct Event {
    using Time = std::chrono::steady_clock::time_point;
    Queue* queue = nullptr;
    uint64_t position = 0;
    std::shared_ptr<Time> time; ///< It is null for an event without timing.
};

class Guard : public c10::impl::DeviceGuardImplInterface {
public:
    [[nodiscard]] c10::DeviceType type() const override { return deviceType; }
    [[nodiscard]] c10::Device exchangeDevice(c10::Device /*wanted*/) const override { return device; }
    [[nodiscard]] c10::Device getDevice() const override { return device; }
    void setDevice(c10::Device /*wanted*/) const override {}
    void uncheckedSetDevice(c10::Device /*wanted*/) const noexcept override {}
    [[nodiscard]] c10::DeviceIndex deviceCount() const noexcept override { return visibleDevices(); }
    void synchronizeDevice(c10::DeviceIndex /*index*/) const override { fake_gpu::synchronizeDevice(); }

    [[nodiscard]] c10::Stream getStream(c10::Device /*device*/) const override { return currentStream(); }
    [[nodiscard]] c10::Stream getDefaultStream(c10::Device /*device*/) const override {
        return c10::Stream(c10::Stream::DEFAULT, device);
    }
    [[nodiscard]] c10::Stream getStreamFromGlobalPool(c10::Device /*device*/, bool /*urgent*/) const override {
        static const c10::Stream pooled = newStream();
        return pooled;
    }
    [[nodiscard]] c10::Stream getNewStream(c10::Device /*device*/, int /*priority*/) const override {
        return newStream();
    }
    [[nodiscard]] c10::Stream exchangeStream(c10::Stream stream) const override {
        return std::exchange(currentStream(), stream);
    }
    [[nodiscard]] bool queryStream(const c10::Stream& stream) const override {
        return queueOf(stream).poll(queueOf(stream).end());
    }
    void synchronizeStream(const c10::Stream& stream) const override {
        if (!isSkipped("stream_synchronize")) {
            queueOf(stream).synchronize();
        }
    }
    void recordDataPtrOnStream(const c10::DataPtr& block, const c10::Stream& stream) const override {
        recordStream(block, stream);
    }

    void destroyEvent(void* event, c10::DeviceIndex /*index*/) const noexcept override {
        delete static_cast<Event*>(event);
    }
    void record(void** event, const c10::Stream& stream, c10::DeviceIndex index, c10::EventFlag flag) const override {
        throwIfKernelFailed();
        auto time = flag == c10::EventFlag::PYTORCH_DEFAULT ? nullptr : std::make_shared<Event::Time>();
        const uint64_t position = queueOf(stream).push([time] {
            if (time) {
                *time = std::chrono::steady_clock::now();
            }
        });
        destroyEvent(*event, index);
        *event = new Event{&queueOf(stream), position, time};
    }
    void block(void* event, const c10::Stream& stream) const override {
        const auto* place = static_cast<Event*>(event);
        if (place != nullptr && !isSkipped("wait_event")) {
            queueOf(stream).follow(*place->queue, place->position);
        }
    }
    bool queryEvent(void* event) const override {
        throwIfKernelFailed();
        const auto* place = static_cast<Event*>(event);
        return place == nullptr || place->queue->poll(place->position);
    }
    void synchronizeEvent(void* event) const override {
        const auto* place = static_cast<Event*>(event);
        if (place != nullptr && !isSkipped("event_synchronize")) {
            place->queue->await(place->position);
        }
        throwIfKernelFailed();
    }
    double elapsedTime(void* start, void* end, c10::DeviceIndex /*index*/) const override {
        TORCH_CHECK(queryEvent(start) && queryEvent(end), "CUDA error: device not ready");
        const auto& startTime = static_cast<Event*>(start)->time;
        const auto& endTime = static_cast<Event*>(end)->time;
        TORCH_CHECK(startTime && endTime, "Both events must be created with timing");
        return std::chrono::duration<double, std::milli>(*endTime - *startTime).count();
    }
};

/// A kernel draws its own seed from this generator when it is launched.
class Generator : public at::CPUGeneratorImpl {
public:
    Generator() {
        device_ = fake_gpu::device;
        key_set_ = c10::DispatchKeySet(c10::DispatchKey::PrivateUse1);
    }
};

class Hooks : public at::PrivateUse1HooksInterface {
public:
    [[nodiscard]] bool isBuilt() const override { return true; }
    [[nodiscard]] bool isAvailable() const override { return visibleDevices() > 0; }
    [[nodiscard]] bool hasPrimaryContext(c10::DeviceIndex /*index*/) const override { return true; }
    [[nodiscard]] c10::DeviceIndex deviceCount() const override { return visibleDevices(); }
    [[nodiscard]] c10::DeviceIndex getCurrentDevice() const override { return 0; }
    bool isPinnedPtr(const void* address) const override { return pinnedOwner(address) != nullptr; }
    [[nodiscard]] c10::Allocator* getPinnedMemoryAllocator() const override { return pinnedAllocator(); }
    [[nodiscard]] at::Generator getNewGenerator(c10::DeviceIndex /*index*/) const override {
        return at::make_generator<Generator>();
    }
    [[nodiscard]] const at::Generator& getDefaultGenerator(c10::DeviceIndex index) const override {
        static const at::Generator generator = getNewGenerator(index);
        return generator;
    }
};

} // namespace

void registerRuntime() {
    static const Guard guard;
    static const c10::impl::DeviceGuardImplRegistrar registrar(deviceType, &guard);
    static Hooks hooks;
    at::RegisterPrivateUse1HooksInterface(&hooks);
    c10::SetAllocator(deviceType, deviceAllocator());
}

c10::DeviceIndex visibleDevices() {
    const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
    return visible != nullptr && std::string_view(visible).empty() ? 0 : 1;
}

} // namespace fake_gpu
