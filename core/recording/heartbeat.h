#pragma once

#include "core/recording/recorder.h"

#include <atomic>
#include <functional>
#include <optional>

namespace paceline {

/// A rank's heartbeat. From a thread of its own it journals what the training thread is doing, and for how long that
/// has been waiting for the other ranks. From all ranks' beats the supervisor tells who is late, silent
/// or stuck. It never takes the GIL.
class Heartbeat {
public:
    using Seconds = std::chrono::duration<double>;

    /// The thread that makes it is the training thread. `onStuck` is called on the pulse's own, once that has neither
    /// moved on nor waited for `stuckAfter`.
    Heartbeat(Recorder& recorder, Seconds period, Seconds stuckAfter, std::function<void()> onStuck);
    Heartbeat(const Heartbeat&) = delete;
    Heartbeat& operator=(const Heartbeat&) = delete;
    ~Heartbeat();

    /// Each call counts as progress.
    void enter(SpanKind phase) {
        phase_.store(phase, std::memory_order_relaxed);
        moved_.store(true, std::memory_order_relaxed);
    }
    /// Ranks that come from different meetings count the same ones from here on.
    void enterGeneration(int number);
    /// For how long the training thread has been waiting for the others.
    [[nodiscard]] double waitedSeconds();

    /// While one lives, the training thread waits for the others. All ranks go through the same meetings, so their
    /// count tells who is behind. On other threads it does nothing.
    class CollectiveScope {
    public:
        /// One that only some ranks go through is not `counted`.
        explicit CollectiveScope(Heartbeat& heartbeat, bool counted = true);
        CollectiveScope(const CollectiveScope&) = delete;
        CollectiveScope& operator=(const CollectiveScope&) = delete;
        ~CollectiveScope();

    private:
        Heartbeat* heartbeat_ = nullptr;
        bool counted_;
    };

private:
    void beat();

    Recorder& recorder_;
    Seconds stuckAfter_;
    std::function<void()> onStuck_;
    std::atomic<bool> moved_ = true;
    std::thread::id trainingThread_ = std::this_thread::get_id();
    std::atomic<SpanKind> phase_ = SpanKind::Data;
    std::mutex mutex_;
    std::condition_variable wake_;
    std::optional<double> waitingSince_;
    // These two stand still while the machine sleeps.
    std::chrono::steady_clock::time_point waitBegan_;
    std::chrono::steady_clock::time_point lastMove_;
    bool stuck_ = false;
    int64_t collectiveCount_ = 0;
    bool closing_ = false;
    std::thread thread_;
};

} // namespace paceline
