#include "core/supervisor/late_ranks.h"

namespace paceline {
namespace {

/// Pulses from different hosts arrive up to this far apart.
constexpr double deliverySeconds = 1.5;

std::optional<Message> lateness(const RankState::Heartbeat& own, const RankState::Heartbeat& waiter, double seconds) {
    const double due = waiter.waitingSince.value_or(waiter.seconds) + seconds;
    if (waiter.seconds < due || own.collectiveCount > waiter.collectiveCount) {
        return std::nullopt;
    }
    if (own.seconds < waiter.seconds - std::max(seconds, deliverySeconds)) {
        return message("late", "It has kept the others waiting for over %1 s, and has gone silent; its last phase was "
                               "%2. Check that its process runs and its host responds.");
    }
    // Evaluating and saving take as long as they take.
    if (own.waitingSince || own.seconds < due || waiter.phase > SpanKind::Transfer) {
        return std::nullopt;
    }
    return message("late", "It has kept the others waiting for over %1 s; its phase is %2. Check its host's load, or "
                           "raise ddp.snapshot_timeout if that is as expected.");
}

} // namespace

std::vector<Incident> lateRanks(const std::vector<RankState>& ranks, double seconds) {
    const auto isTraining = [](const RankState& rank) {
        return rank.phase != "starting" && !rank.finished && !rank.isGone() && !rank.lost;
    };
    std::vector<Incident> late;
    for (const RankState& rank : ranks) {
        for (const RankState& waiter : ranks) {
            // Journals are read in no fixed order: an earlier generation's wait may be over without our knowing yet.
            if (!isTraining(rank) || !isTraining(waiter) || waiter.generation < rank.generation) {
                continue;
            }
            if (std::optional<Message> reason = lateness(rank.heartbeat, waiter.heartbeat, seconds)) {
                late.push_back({"late", rank.rank, rank.host,
                                std::move(*reason).arg(seconds).arg(spanKindName(rank.heartbeat.phase))});
                break;
            }
        }
    }
    return late;
}

} // namespace paceline
