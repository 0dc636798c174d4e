#pragma once

#include "core/recording/recorder.h"

#include <atomic>
#include <functional>
#include <optional>

namespace paceline {

/// A rank's heartbeat. A background thread regularly journals what the training thread is doing, and since when it has
/// been waiting for the other ranks. The supervisor compares the heartbeats of all ranks to find out which rank is
/// late, silent or stuck. The background thread never takes the GIL, so it keeps running while Python code hangs.
class Heartbeat {
public:
    using Seconds = std::chrono::duration<double>;

    /// Must be constructed on the training thread. `onStuck` is called on the background thread, once the training
    /// thread has neither made progress nor waited for other ranks for `stuckAfter`.
    Heartbeat(Recorder& recorder, Seconds period, Seconds stuckAfter, std::function<void()> onStuck);
    Heartbeat(const Heartbeat&) = delete;
    Heartbeat& operator=(const Heartbeat&) = delete;
    ~Heartbeat();

    /// Notes what the training thread does next. Each call counts as progress.
    void enter(SpanKind phase) {
        phase_.store(phase, std::memory_order_relaxed);
        madeProgress_.store(true, std::memory_order_relaxed);
    }
    /// Restarts the collective count, so that it agrees on all ranks of a new generation, whatever each did before.
    void enterGeneration(int generation);
    /// Returns for how long the training thread has been in its current wait for other ranks, or 0 if it isn't waiting.
    [[nodiscard]] double waitedSeconds();

    /// Marks the training thread as waiting for other ranks for its lifetime, and then counts one collective. All
    /// ranks go through the same collectives, so the rank with the lowest count is the one that is behind. A scope does
    /// nothing on another thread, or inside another scope.
    class CollectiveScope {
    public:
        /// `counted` must be false for a wait that only some ranks go through.
        explicit CollectiveScope(Heartbeat& heartbeat, bool counted = true);
        CollectiveScope(const CollectiveScope&) = delete;
        CollectiveScope& operator=(const CollectiveScope&) = delete;
        ~CollectiveScope();

    private:
        Heartbeat* heartbeat_ = nullptr; ///< Null if the scope does nothing.
        bool counted_;
    };

private:
    void beatUntilClosed(Seconds period);
    /// The caller holds `mutex_`.
    void beat();

    Recorder& recorder_;
    Seconds stuckAfter_;
    std::function<void()> onStuck_;
    std::atomic<bool> madeProgress_ = true; ///< Each beat clears it.
    std::thread::id trainingThread_ = std::this_thread::get_id();
    std::atomic<SpanKind> phase_ = SpanKind::Data;
    std::mutex mutex_; ///< Guards the members below.
    std::condition_variable wake_;
    std::optional<double> waitingSince_; ///< On the run's clock.
    // The steady clock stands still while the machine is suspended, so a suspend counts neither as a wait nor as a
    // hang.
    std::chrono::steady_clock::time_point waitBegan_;
    std::chrono::steady_clock::time_point lastProgress_;
    bool wasStuck_ = false; ///< Whether the previous beat found the training thread stuck.
    int64_t collectiveCount_ = 0;
    bool closing_ = false;
    std::thread thread_; ///< Comes last, since it uses the other members as soon as it starts.
};

} // namespace paceline
