#pragma once

#include "core/control/event_log.h"

#include <QDeadlineTimer>

namespace paceline {

/// Tells the user of ranks that hold the others up, and of when that is over. It removes none.
class StallMonitor {
public:
    StallMonitor(const RunDirectory& run, const RunState& state, EventLog& log) : run_(run), state_(state), log_(log) {}

    void review();

private:
    struct Lateness {
        qint64 awaitedCollective = 0;
        QDeadlineTimer quiet;
    };

    void reportLateness();
    void reportStuck(const RankState& rank);
    void reportStall();

    const RunDirectory& run_;
    const RunState& state_;
    EventLog& log_;
    std::map<int, Lateness> lateness_; ///< By rank, as last reported.
    bool stalled_ = false;
};

/// The last Python stack that a stuck rank has printed.
QString stackOf(const RunDirectory& run, int attempt, int rank);
/// The least that any of the ranks in training has been waiting.
double commonWait(const std::vector<RankState>& ranks);

} // namespace paceline
