#pragma once

#include "core/control/supervisor_journal.h"

#include <future>

namespace paceline {

/// Makes an artifact, the model's weights in the user's chosen format, of each checkpoint that reaches the run
/// directory. The supervisor does this, on a worker thread, so that no rank waits for it. A failure is reported as an
/// incident, and the run goes on.
///
/// Only the supervisor's thread may call it.
class Publisher {
public:
    Publisher(RunDirectory run, SupervisorJournal& log) : run_(std::move(run)), log_(log) {}

    /// Starts the worker if it is idle and there is something new. It returns at once.
    void poll(const Settings& settings);
    /// Returns when every checkpoint has been published.
    void finish(const Settings& settings);

private:
    void publishNewCheckpoints(const Settings& settings) const;

    RunDirectory run_;
    SupervisorJournal& log_;
    // These are the steps of the newest checkpoint and of the best one when the worker was last started.
    int64_t seenNewestStep_ = -1;
    int64_t seenBestStep_ = -1;
    /// Destroying or replacing it waits for the worker. It comes last, so that the worker ends before what it uses.
    std::future<void> worker_;
};

} // namespace paceline
