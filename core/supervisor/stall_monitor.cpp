#include "core/supervisor/stall_monitor.h"

#include "core/runs/state/first_cause.h"
#include "core/runs/state/state_texts.h"
#include "core/supervisor/late_ranks.h"
#include "core/supervisor/stall_remedy.h"

#include <algorithm>
#include <cmath>

namespace paceline {
namespace {

/// A rank that is late in every round is reported only this often.
constexpr std::chrono::seconds latenessRepeatTime(30);
/// A stall is reported once all ranks have waited for this long.
constexpr double stallReportSeconds = 20;
constexpr qint64 stackSearchBytes = 32'000;
constexpr qsizetype maxStackCharacters = 4000;

bool isActiveMember(const RankState& rank) {
    return rank.isMember && !rank.lost && !rank.isGone() && !rank.finished;
}

/// Lists the members that are waiting for a peer, with their hosts: "0 (desk), 2 (attic)".
QString waitingRanksText(const std::vector<RankState>& ranks) {
    QStringList names;
    for (const RankState& rank : ranks) {
        if (isActiveMember(rank) && rank.heartbeat.waitingSince) {
            names << QString("%1 (%2)").arg(rank.rank).arg(rank.host);
        }
    }
    return names.join(", ");
}

/// The message about a stuck rank, still without its arguments.
Message stuckRankPattern(const RankState& rank, bool isAwaited) {
    if (!rank.loaded) {
        return message("stuck", "It has been loading its workload for %1 s. These ranks wait for it: %3.");
    }
    if (!isAwaited) {
        return message("stuck", "It has made no progress for %1 s; its phase is %2. No rank waits for it. It is "
                                "declared lost after %4 s (cluster.hang_after).");
    }
    return message("stuck", "It has made no progress for %1 s; its phase is %2. These ranks wait for it: %3. It is "
                            "declared lost after %4 s (cluster.hang_after).");
}

} // namespace

QString lastPythonStack(const RunDirectory& run, int attempt, int rank) {
    const QString log = logTail(run.rankFile(attempt, rank, "log"), stackSearchBytes);
    const qsizetype start = log.lastIndexOf("Stack (most recent call first):");
    return start < 0 ? QString() : log.sliced(start).left(maxStackCharacters);
}

double shortestWaitSeconds(const std::vector<RankState>& ranks) {
    std::optional<double> shortest;
    for (const RankState& rank : ranks) {
        const double seconds = rank.heartbeat.waited();
        if (isActiveMember(rank) && (!shortest || seconds < *shortest)) {
            shortest = seconds;
        }
    }
    return shortest.value_or(0);
}

void StallMonitor::review() {
    for (const RankState& rank : state_.ranks) {
        if (hasCaughtUp(rank)) {
            log_.add(RankCaughtUpEvent{.rank = rank.rank});
        } else if (!rank.stuck && rank.heartbeat.stuckFor && isActiveMember(rank)) {
            reportStuckRank(rank);
        }
    }
    reportLateRanks();
    reportStall();
}

/// Whether a rank that was reported as stuck or late has moved on.
bool StallMonitor::hasCaughtUp(const RankState& rank) {
    if (rank.stuck) {
        return rank.finished || !rank.heartbeat.stuckFor;
    }
    if (rank.late) {
        return rank.finished || rank.heartbeat.collectiveCount > latenessReports_[rank.rank].awaitedCollective;
    }
    return false;
}

void StallMonitor::reportStuckRank(const RankState& rank) {
    const QString waitingRanks = waitingRanksText(state_.ranks);
    const bool isAwaited = !waitingRanks.isEmpty();
    if (!rank.loaded && !isAwaited) { // Loading a workload has no time limit.
        return;
    }
    const Message reason = stuckRankPattern(rank, isAwaited)
                               .arg(std::lround(rank.heartbeat.stuckFor.value_or(0)))
                               .arg(spanKindName(rank.heartbeat.spanKind))
                               .arg(waitingRanks)
                               .arg(state_.settings().cluster.hangAfter);
    IncidentEvent incident = incidentOf(rank, reason);
    incident.log = lastPythonStack(run_, state_.attempt, rank.rank);
    log_.add(incident);
}

void StallMonitor::reportLateRanks() {
    const auto collectiveCount = [](const RankState& rank) { return rank.heartbeat.collectiveCount; };
    for (const IncidentEvent& incident : lateRanks(state_.ranks, state_.settings().ddp.snapshotTimeout)) {
        const RankState& rank = state_.ranks[static_cast<size_t>(incident.rank.value_or(0))];
        LatenessReport& report = latenessReports_[rank.rank];
        if (!rank.late && !rank.stuck && report.quietUntil.hasExpired()) {
            const RankState& mostAdvanced = *std::ranges::max_element(state_.ranks, {}, collectiveCount);
            report.awaitedCollective = collectiveCount(mostAdvanced);
            report.quietUntil = QDeadlineTimer(latenessRepeatTime);
            log_.add(incident);
        }
    }
}

void StallMonitor::reportStall() {
    const bool isSaving = std::ranges::any_of(
        state_.ranks, [](const RankState& rank) { return rank.heartbeat.spanKind == SpanKind::Checkpoint; });
    // Until they have regrouped, the other ranks are still in the collective in which they waited for a lost rank.
    const bool followsLoss =
        !state_.rankLosses.empty() && state_.seconds - state_.rankLosses.back().seconds < stallReportSeconds;
    const bool isStalled = !isSaving && !followsLoss && shortestWaitSeconds(state_.ranks) >= stallReportSeconds;
    if (isStalled == stalled_) {
        return;
    }
    stalled_ = isStalled;
    if (isStalled) {
        const Message text = message("stalled", "All ranks have been in one collective for %1 s. %2")
                                 .arg(stallReportSeconds)
                                 .arg(stallRemedy(state_));
        log_.add(IncidentEvent{.kind = "stalled", .message = text});
    } else {
        log_.add(UnstalledEvent{});
    }
}

} // namespace paceline
