#include "core/supervisor/stop_timeout.h"

#include <algorithm>

namespace paceline {

bool StopTimeout::seesProgress(const std::vector<RankState>& ranks, double hangSeconds) {
    bool hasProgress = false;
    for (const RankState& rank : ranks) {
        const RankState::Heartbeat& heartbeat = rank.heartbeat;
        const bool isNewHeartbeat = lastHeartbeatSeconds_[rank.rank] != heartbeat.seconds;
        lastHeartbeatSeconds_[rank.rank] = heartbeat.seconds;
        if (!isNewHeartbeat || rank.generation < 0 || rank.lost || rank.isGone()) {
            continue;
        }
        const double standstillSeconds = std::max(heartbeat.stuckFor.value_or(0), heartbeat.waited());
        const bool isSaving = rank.phase == RankPhase::Saving && standstillSeconds < hangSeconds;
        const bool isComputing = !heartbeat.stuckFor && !heartbeat.waitingSince;
        if (isSaving || isComputing) {
            hasProgress = true;
        }
    }
    return hasProgress;
}

bool StopTimeout::seesWriting(const std::vector<RankState>& ranks) {
    constexpr qint64 minBytes = 4 << 20; // A script's logs stay far below this.
    bool isWriting = false;
    for (const RankState& rank : ranks) {
        if (!rank.writtenBytes) {
            continue;
        }
        const qint64 writtenBytes = *rank.writtenBytes;
        // The first reading is only the baseline, as it includes all that the script wrote before the stop.
        countedBytes_.try_emplace(rank.rank, writtenBytes);
        if (writtenBytes - countedBytes_[rank.rank] >= minBytes) {
            countedBytes_[rank.rank] = writtenBytes;
            isWriting = true;
        }
    }
    return isWriting;
}

} // namespace paceline
