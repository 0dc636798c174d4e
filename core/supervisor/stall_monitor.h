#pragma once

#include "core/control/supervisor_journal.h"

#include <QDeadlineTimer>

namespace paceline {

/// Warns the user when training is held up, and says when that is over. It only reports: giving a rank up is left to
/// Membership. It tells three cases apart by the ranks' heartbeats:
///
///  - A late rank has kept the others waiting in a collective for `ddp.snapshot_timeout`.
///  - A stuck rank has neither made progress nor waited for another rank.
///  - In a stall, all ranks are waiting in a collective.
class StallMonitor {
public:
    StallMonitor(const RunDirectory& run, const RunState& state, SupervisorJournal& log)
        : run_(run), state_(state), log_(log) {}

    /// Journals what has changed. The state must have caught up with the journal since the last call.
    void review();

private:
    /// What is remembered of the last report that a rank was late.
    struct LatenessReport {
        qint64 awaitedCollective = 0; ///< The rank has caught up once its count of collectives is past this.
        QDeadlineTimer quietUntil = {};
    };

    bool hasCaughtUp(const RankState& rank);
    void reportStuckRank(const RankState& rank);
    void reportLateRanks();
    void reportStall();

    const RunDirectory& run_;
    const RunState& state_;
    SupervisorJournal& log_;
    std::map<int, LatenessReport> latenessReports_; ///< By rank.
    bool stalled_ = false;
};

/// The last Python stack that a stuck rank has printed into its log. It is empty if there is none.
QString lastPythonStack(const RunDirectory& run, int attempt, int rank);

/// For how long all active members have been waiting in a collective. It is 0 if any of them is not waiting.
double shortestWaitSeconds(const std::vector<RankState>& ranks);

} // namespace paceline
