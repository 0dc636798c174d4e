#include "core/runs/state/first_cause.h"

#include <csignal>
#include <cstring>

namespace paceline {
namespace {

/// Whether the rank's error is one that a peer's failure causes.
bool failedBecauseOfPeer(const RankState& rank) {
    return rank.error && (rank.error->message.code == "peer_lost" || rank.error->message.code == "cannot_start");
}

/// Explains the end of a rank that reported no error.
Message exitReason(const RankState& rank) {
    if (rank.unsaved) {
        return message("left_unsaved", "It was left without its peers, and could not save without them. "
                                       "Resuming goes on from the last checkpoint.");
    }
    if (rank.alone) {
        return message("left_alone", "It was left without peers and supervisor, so it saved and ended.");
    }
    if (!rank.exitStatus) {
        return message("agent_lost", "Paceline's agent ended on its host, and the rank with it, as by a restart.");
    }
    if (*rank.exitStatus == -SIGKILL) {
        return message("rank_killed", "Its process was killed (signal 9), by someone or for lack of memory. Check the "
                                      "host's memory.");
    }
    if (*rank.exitStatus < 0) {
        return message("rank_killed", "Its process ended on signal %1 (%2). See its log.")
            .arg(-*rank.exitStatus)
            .arg(::strsignal(-*rank.exitStatus));
    }
    return message("rank_exited", "Its process ended early, with status %1. See its log.").arg(*rank.exitStatus);
}

} // namespace

bool isFailing(const RankState& rank) {
    const bool endedUnexpectedly = rank.isGone() && !rank.finished && !rank.killedByUs;
    return !rank.lost && (rank.error || endedUnexpectedly);
}

IncidentEvent incidentOf(const RankState& rank, const Message& reason) {
    return {.kind = QString::fromStdString(reason.code), .rank = rank.rank, .host = rank.host, .message = reason};
}

Message reasonForEnd(const RankState& rank) {
    return rank.error ? rank.error->message : exitReason(rank);
}

std::optional<IncidentEvent> firstCause(const std::vector<RankState>& ranks) {
    // The earliest failure wins, but one that a peer caused counts only if there is no other.
    const auto order = [](const RankState& rank) { return std::pair(failedBecauseOfPeer(rank), rank.failureSeconds); };
    const RankState* first = nullptr;
    for (const RankState& rank : ranks) {
        if (isFailing(rank) && (first == nullptr || order(rank) < order(*first))) {
            first = &rank;
        }
    }
    if (first == nullptr) {
        return std::nullopt;
    }
    const Message reason = reasonForEnd(*first);
    const auto blamed = static_cast<size_t>(first->error ? first->error->culprit : first->rank);
    const RankState& culprit = blamed < ranks.size() ? ranks[blamed] : *first;
    return incidentOf(culprit, reason);
}

} // namespace paceline
