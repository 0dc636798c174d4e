#include "core/supervisor/late_ranks.h"

#include "core/runs/state/first_cause.h"
#include "core/runs/state/state_texts.h"

#include <algorithm>

namespace paceline {
namespace {

/// Heartbeats that different hosts wrote at the same moment arrive up to this far apart.
constexpr double heartbeatSkewSeconds = 1.5;

bool hasStartedAndNotEnded(const RankState& rank) {
    return rank.phase != RankPhase::Starting && !rank.finished && !rank.isGone() && !rank.lost;
}

/// Says why the rank with the heartbeat `suspect` keeps the rank with the heartbeat `waiter` waiting, if it does. The
/// message still lacks its arguments.
std::optional<Message> latenessPattern(const RankState::Heartbeat& suspect, const RankState::Heartbeat& waiter,
                                       double timeoutSeconds) {
    const double deadline = waiter.waitingSince.value_or(waiter.seconds) + timeoutSeconds;
    const bool isSuspectAhead = suspect.collectiveCount > waiter.collectiveCount;
    if (waiter.seconds < deadline || isSuspectAhead) {
        return std::nullopt;
    }
    const bool isSilent = suspect.seconds < waiter.seconds - std::max(timeoutSeconds, heartbeatSkewSeconds);
    if (isSilent) {
        return message("late", "It has kept the others waiting for over %1 s, and has gone silent; its last phase was "
                               "%2. Check that its process runs and its host responds.");
    }
    const bool wasWorkingAtDeadline = !suspect.waitingSince && suspect.seconds >= deadline;
    // The kinds after Transfer are validation, saving and a pipeline's bubble, in which a long wait is normal.
    const bool isLongWaitNormal = waiter.spanKind > SpanKind::Transfer;
    if (!wasWorkingAtDeadline || isLongWaitNormal) {
        return std::nullopt;
    }
    return message("late", "It has kept the others waiting for over %1 s; its phase is %2. Check its host's load, or "
                           "raise ddp.snapshot_timeout if that is as expected.");
}

} // namespace

std::vector<IncidentEvent> lateRanks(const std::vector<RankState>& ranks, double timeoutSeconds) {
    std::vector<IncidentEvent> incidents;
    for (const RankState& suspect : ranks) {
        for (const RankState& waiter : ranks) {
            // Journals are read in no fixed order, so a wait in an earlier generation may be over without our knowing.
            const bool isWaitOutdated = waiter.generation < suspect.generation;
            if (!hasStartedAndNotEnded(suspect) || !hasStartedAndNotEnded(waiter) || isWaitOutdated) {
                continue;
            }
            if (std::optional<Message> pattern = latenessPattern(suspect.heartbeat, waiter.heartbeat, timeoutSeconds)) {
                const Message phase = spanKindName(suspect.heartbeat.spanKind);
                incidents.push_back(incidentOf(suspect, std::move(*pattern).arg(timeoutSeconds).arg(phase)));
                break;
            }
        }
    }
    return incidents;
}

} // namespace paceline
