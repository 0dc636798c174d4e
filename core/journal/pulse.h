#pragma once

#include "core/journal/recorder.h"

#include <atomic>
#include <optional>

namespace paceline {

/// A rank's heartbeat. From a thread of its own it journals what the training thread is doing, and for how long that
/// has been waiting for the other ranks. From all ranks' beats the supervisor tells who is late.
class Pulse {
public:
    /// The thread that makes it is the training thread.
    Pulse(Recorder& recorder, std::chrono::duration<double> period);
    Pulse(const Pulse&) = delete;
    Pulse& operator=(const Pulse&) = delete;
    ~Pulse();

    void enter(SpanKind phase) { phase_.store(phase, std::memory_order_relaxed); }

    /// While one lives, the training thread waits for the others. All ranks go through the same meetings, so their
    /// count tells who is behind. On other threads it does nothing.
    class Meeting {
    public:
        explicit Meeting(Pulse& pulse);
        Meeting(const Meeting&) = delete;
        Meeting& operator=(const Meeting&) = delete;
        ~Meeting();

    private:
        Pulse* pulse_ = nullptr;
    };

private:
    void beat();

    Recorder& recorder_;
    std::thread::id trainingThread_ = std::this_thread::get_id();
    std::atomic<SpanKind> phase_ = SpanKind::Data;
    std::mutex mutex_;
    std::condition_variable wake_;
    std::optional<double> waitingSince_;
    int64_t meetings_ = 0;
    bool closing_ = false;
    std::thread thread_;
};

} // namespace paceline
