#include "core/supervisor/stall_monitor.h"

#include "core/runs/state/first_cause.h"
#include "core/supervisor/late_ranks.h"
#include "core/supervisor/stall_remedy.h"
#include "core/support/files.h"

namespace paceline {
namespace {

using namespace std::chrono_literals;

/// A rank that is late in every round is reported this often.
constexpr auto latenessRepeatTime = 30s;
constexpr double stallSeconds = 20;

bool takesPart(const RankState& rank) {
    return rank.seated && !rank.lost && !rank.isGone() && !rank.finished;
}

/// "0 (desk), 2 (attic)": those that are waiting for a peer.
QString waitingRanks(const std::vector<RankState>& ranks) {
    QStringList numbers;
    for (const RankState& rank : ranks) {
        if (takesPart(rank) && rank.heartbeat.waitingSince) {
            numbers << QString("%1 (%2)").arg(rank.rank).arg(rank.host);
        }
    }
    return numbers.join(", ");
}

} // namespace

QString stackOf(const RunDirectory& run, int attempt, int rank) {
    const QString log = logTail(run.rankFile(attempt, rank, "log"), 32'000);
    const qsizetype start = log.lastIndexOf("Stack (most recent call first):");
    return start < 0 ? QString() : log.sliced(start).left(4000);
}

double commonWait(const std::vector<RankState>& ranks) {
    std::optional<double> least;
    for (const RankState& rank : ranks) {
        if (takesPart(rank)) {
            least = std::min(rank.heartbeat.waited(), least.value_or(rank.heartbeat.waited()));
        }
    }
    return least.value_or(0);
}

void StallMonitor::review() {
    for (const RankState& rank : state_.ranks) {
        const bool metSince = rank.heartbeat.collectiveCount > lateness_[rank.rank].awaitedCollective;
        if (rank.stuck ? rank.finished || !rank.heartbeat.stuckFor : rank.late && (rank.finished || metSince)) {
            log_.add("caught_up", {{"rank", rank.rank}});
        } else if (!rank.stuck && rank.heartbeat.stuckFor && takesPart(rank)) {
            reportStuck(rank);
        }
    }
    reportLateness();
    reportStall();
}

void StallMonitor::reportLateness() {
    const auto collectiveCountOf = [](const RankState& rank) { return rank.heartbeat.collectiveCount; };
    for (const Incident& incident :
         lateRanks(state_.ranks, valueAt(state_.request, "settings.ddp.snapshot_timeout").toDouble())) {
        const int rank = incident.rank.value_or(0);
        if (const RankState& own = state_.ranks[static_cast<size_t>(rank)];
            !own.late && !own.stuck && lateness_[rank].quiet.hasExpired()) {
            lateness_[rank] = {collectiveCountOf(std::ranges::max(state_.ranks, {}, collectiveCountOf)),
                               QDeadlineTimer(latenessRepeatTime)};
            log_.addIncident(incident);
        }
    }
}

void StallMonitor::reportStuck(const RankState& rank) {
    const QString waiting = waitingRanks(state_.ranks);
    const bool starting = !rank.loaded;
    if (starting && waiting.isEmpty()) { // Loading takes as long as it takes.
        return;
    }
    Message reason =
        starting ? message("stuck", "It has been loading its workload for %1 s. These ranks wait for it: %3.")
        : waiting.isEmpty()
            ? message("stuck",
                      "It has made no progress for %1 s; its phase is %2. No rank waits for it. It is given up "
                      "after %4 s (cluster.hang_after).")
            : message("stuck", "It has made no progress for %1 s; its phase is %2. These ranks wait for it: %3. It is "
                               "given up after %4 s (cluster.hang_after).");
    Incident incident = incidentOf(rank, std::move(reason)
                                             .arg(std::lround(rank.heartbeat.stuckFor.value_or(0)))
                                             .arg(spanKindName(rank.heartbeat.phase))
                                             .arg(waiting)
                                             .arg(valueAt(state_.request, "settings.cluster.hang_after").toDouble()));
    incident.log = stackOf(run_, state_.attempt, rank.rank);
    log_.addIncident(incident);
}

void StallMonitor::reportStall() {
    const bool saves = std::ranges::any_of(
        state_.ranks, [](const RankState& rank) { return rank.heartbeat.phase == SpanKind::Checkpoint; });
    // Until they have regrouped, the others are still in the collective in which they waited for a lost rank.
    const bool followsLoss = !state_.losses.empty() && state_.seconds - state_.losses.back().seconds < stallSeconds;
    const bool stalled = !saves && !followsLoss && commonWait(state_.ranks) >= stallSeconds;
    if (std::exchange(stalled_, stalled) == stalled) {
        return;
    }
    if (stalled) {
        log_.addIncident({"stalled",
                          {},
                          {},
                          message("stalled", "All ranks have been in one collective for %1 s. %2")
                              .arg(stallSeconds)
                              .arg(stallRemedy(state_))});
    } else {
        log_.add("unstalled");
    }
}

} // namespace paceline
