#pragma once

// The fake GPU's streams. Each is a queue of kernels with a thread of its own, which runs them as late as it may: when
// something waits for them, or after a delay. So code that lacks a wait reads stale values.

#include <c10/core/Stream.h>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

namespace fake_gpu {

constexpr c10::DeviceType deviceType = c10::DeviceType::PrivateUse1;
inline const c10::Device device(deviceType, 0);

/// One stream. A position in it is the number of tasks that have been pushed up to there.
class Queue {
public:
    /// Returns the position after the task. It never waits and never throws, so a destructor may call it.
    uint64_t push(std::function<void()> task);
    /// Pushes a kernel. Like a launch on a GPU, it waits while the queue is full, and reports an earlier failure.
    void launch(std::function<void()> kernel);
    /// Makes the queue run up to `position`, and returns at once whether it has got there.
    bool poll(uint64_t position);
    void await(uint64_t position);
    /// Waits for all that has been pushed, and then reports any failure.
    void synchronize();
    /// Makes the tasks that are pushed from now on wait until `other` has reached `position`.
    void follow(Queue& other, uint64_t position);
    [[nodiscard]] uint64_t end();

private:
    using Clock = std::chrono::steady_clock;
    struct Task {
        std::function<void()> run;
        Clock::time_point due;
    };

    [[noreturn]] void runTasks();

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Task> tasks_;
    uint64_t pushed_ = 0;
    uint64_t awaited_ = 0;
    uint64_t done_ = 0;
};

Queue& queueOf(const c10::Stream& stream);
c10::Stream& currentStream();
inline Queue& currentQueue() {
    return queueOf(currentStream());
}
c10::Stream newStream();
void synchronizeDevice();

/// A kernel that throws acts as a device-side assert does: no later kernel runs, and every later call throws this.
void throwIfKernelFailed();

/// Whether FAKE_GPU_SKIPS names this kind of wait. The fake then skips it, as if its callers had forgotten it.
bool isSkipped(std::string_view wait);

} // namespace fake_gpu
