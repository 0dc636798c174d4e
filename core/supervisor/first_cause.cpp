#include "core/supervisor/first_cause.h"

#include <csignal>
#include <cstring>

namespace paceline {
namespace {

bool followsAnother(const RankState& rank) {
    return rank.error && (rank.error->message.code == "peer_lost" || rank.error->message.code == "cannot_start");
}

Message exitReason(int status) {
    if (status == -SIGKILL) {
        return message("rank_killed", "Its process was killed (signal 9), by someone or for lack of memory. Check the "
                                      "host's memory, then resume the run.");
    }
    if (status < 0) {
        return message("rank_killed", "Its process ended on signal %1 (%2). See its log, then resume the run.")
            .arg(-status)
            .arg(::strsignal(-status));
    }
    return message("rank_exited", "Its process ended early, with status %1. See its log.").arg(status);
}

} // namespace

bool isInTrouble(const RankState& rank) {
    return rank.error || (rank.exitStatus && !rank.finished && !rank.killedByUs);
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
    const Message reason = first->error ? first->error->message : exitReason(first->exitStatus.value_or(0));
    const auto blamed = static_cast<size_t>(first->error ? first->error->culprit : first->rank);
    const RankState& culprit = blamed < ranks.size() ? ranks[blamed] : *first;
    return Incident{QString::fromStdString(reason.code), culprit.rank, culprit.host, reason, {}, true};
}

} // namespace paceline
