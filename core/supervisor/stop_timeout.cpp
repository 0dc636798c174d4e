#include "core/supervisor/stop_timeout.h"

namespace paceline {

bool StopTimeout::seesProgress(const std::vector<RankState>& ranks, double hangSeconds) {
    bool progress = false;
    for (const RankState& rank : ranks) {
        const RankState::Heartbeat& heartbeat = rank.heartbeat;
        const bool isFresh = std::exchange(heartbeats_[rank.rank], heartbeat.seconds) != heartbeat.seconds;
        if (!isFresh || rank.generation < 0 || rank.lost || rank.isGone()) {
            continue;
        }
        const bool saves =
            rank.phase == "saving" && std::max(heartbeat.stuckFor.value_or(0), heartbeat.waited()) < hangSeconds;
        const bool works = !heartbeat.stuckFor && !heartbeat.waitingSince;
        progress = progress || saves || works;
    }
    return progress;
}

bool StopTimeout::seesWriting(const std::vector<RankState>& ranks) {
    constexpr qint64 leastBytes = 4 << 20; // A script's logs stay far below this.
    bool writing = false;
    for (const RankState& rank : ranks) {
        if (!rank.writtenBytes) {
            continue;
        }
        qint64& before = written_.try_emplace(rank.rank, *rank.writtenBytes).first->second;
        if (*rank.writtenBytes - before >= leastBytes) {
            before = *rank.writtenBytes;
            writing = true;
        }
    }
    return writing;
}

} // namespace paceline
