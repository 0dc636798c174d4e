#pragma once

#include "core/control/event_log.h"

#include <future>

namespace paceline {

/// Makes an artifact of each checkpoint that reaches the run directory, on a thread of its own, so that no rank waits
/// for it. What fails is an incident, and the run goes on.
class Publisher {
public:
    Publisher(RunDirectory run, EventLog& log) : run_(std::move(run)), log_(log) {}

    /// Returns at once.
    void poll(const QJsonObject& settings);
    /// Returns when all is published.
    void finish(const QJsonObject& settings);

private:
    void publishNew(const QJsonObject& settings) const;

    RunDirectory run_;
    EventLog& log_;
    std::pair<int64_t, int64_t> seen_ = {-1, -1}; ///< The steps of the newest checkpoint and of the best.
    std::future<void> working_;                   ///< Last, so that its thread ends before what it uses.
};

} // namespace paceline
