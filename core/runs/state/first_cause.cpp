#include "core/runs/state/first_cause.h"

#include <csignal>
#include <cstring>

namespace paceline {
namespace {

bool followsAnother(const RankState& rank) {
    return rank.error && (rank.error->message.code == "peer_lost" || rank.error->message.code == "cannot_start");
}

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

bool isInTrouble(const RankState& rank) {
    return !rank.lost && (rank.error || (rank.isGone() && !rank.finished && !rank.killedByUs));
}

Incident incidentOf(const RankState& rank, const Message& reason) {
    return {QString::fromStdString(reason.code), rank.rank, rank.host, reason};
}

Message reasonForEnd(const RankState& rank) {
    return rank.error ? rank.error->message : exitReason(rank);
}

std::optional<Incident> firstCause(const std::vector<RankState>& ranks) {
    const RankState* first = nullptr;
    const auto order = [](const RankState& rank) { return std::pair(followsAnother(rank), rank.troubleSeconds); };
    for (const RankState& rank : ranks) {
        if (isInTrouble(rank) && (first == nullptr || order(rank) < order(*first))) {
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
