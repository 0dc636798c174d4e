#include "tests/gpu/fake/streams.h"

#include <ATen/Parallel.h>

#include <array>
#include <atomic>
#include <iostream>
#include <thread>

namespace fake_gpu {
namespace {

constexpr uint64_t maxPendingKernels = 1024;
constexpr c10::StreamId maxStreams = 256;

std::atomic<bool> hasKernelFailed = false;
std::atomic<c10::StreamId> streamCount = 1;

/// A task that nothing waits for runs after this long. Otherwise a rank could wait for ever for a peer's collective.
/// A busy machine can take longer than the default to reach a missing wait, so FAKE_GPU_LATE_MS can raise it.
std::chrono::milliseconds lateness() {
    static const char* const given = std::getenv("FAKE_GPU_LATE_MS");
    return std::chrono::milliseconds(given != nullptr ? std::stoi(given) : 100);
}

c10::Stream streamWithId(c10::StreamId id) {
    return c10::Stream(c10::Stream::UNSAFE, device, id);
}

} // namespace

uint64_t Queue::push(std::function<void()> task) {
    const std::lock_guard lock(mutex_);
    // The thread starts only now, because ranks are forked from a process that has loaded this module.
    if (pushed_ == 0) {
        std::thread(&Queue::runTasks, this).detach();
    }
    if (tasks_.empty()) {
        changed_.notify_all();
    }
    tasks_.push_back({std::move(task), Clock::now() + lateness()});
    return ++pushed_;
}

void Queue::launch(std::function<void()> kernel) {
    throwIfKernelFailed();
    const uint64_t position = push(std::move(kernel));
    if (position > maxPendingKernels) {
        await(position - maxPendingKernels);
    }
}

bool Queue::poll(uint64_t position) {
    const std::lock_guard lock(mutex_);
    if (position > std::max(awaited_, done_)) {
        awaited_ = position;
        changed_.notify_all();
    }
    return done_ >= position;
}

void Queue::await(uint64_t position) {
    if (!poll(position)) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return done_ >= position; });
    }
}

void Queue::synchronize() {
    await(end());
    throwIfKernelFailed();
}

void Queue::follow(Queue& other, uint64_t position) {
    if (&other != this) {
        push([&other, position] { other.await(position); });
    }
}

uint64_t Queue::end() {
    const std::lock_guard lock(mutex_);
    return pushed_;
}

void Queue::runTasks() {
    at::init_num_threads();
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [this] { return !tasks_.empty(); });
        changed_.wait_until(lock, tasks_.front().due, [this] { return awaited_ > done_; });
        std::function<void()> task = std::move(tasks_.front().run);
        tasks_.pop_front();
        lock.unlock();
        try {
            if (!hasKernelFailed) {
                task();
            }
        } catch (const std::exception& error) {
            const std::string cause = error.what();
            std::cerr << "A kernel's assertion failed: " << cause.substr(0, cause.find('\n')) << '\n';
            hasKernelFailed = true;
        }
        task = nullptr;
        lock.lock();
        ++done_;
        changed_.notify_all();
    }
}

Queue& queueOf(const c10::Stream& stream) {
    // The queues are never destroyed, since their threads never end.
    static auto* queues = new std::array<Queue, maxStreams>();
    return queues->at(static_cast<size_t>(stream.id()));
}

c10::Stream& currentStream() {
    thread_local c10::Stream stream = streamWithId(0);
    return stream;
}

c10::Stream newStream() {
    const c10::StreamId id = streamCount++;
    TORCH_CHECK(id < maxStreams, "The fake GPU has no more streams");
    return streamWithId(id);
}

void synchronizeDevice() {
    for (c10::StreamId id = 0; id < streamCount; ++id) {
        queueOf(streamWithId(id)).synchronize();
    }
}

void throwIfKernelFailed() {
    TORCH_CHECK(!hasKernelFailed, "CUDA error: device-side assert triggered\n",
                "CUDA kernel errors might be asynchronously reported at some other API call");
}

bool isSkipped(std::string_view wait) {
    const char* skipped = std::getenv("FAKE_GPU_SKIPS");
    return skipped != nullptr && skipped == wait;
}

} // namespace fake_gpu
