#include "core/supervisor/stop_patience.h"

namespace paceline {

bool StopPatience::seesProgress(const std::vector<RankState>& ranks, double hangSeconds) {
    bool progress = false;
    for (const RankState& rank : ranks) {
        const RankState::Pulse& pulse = rank.pulse;
        const bool isFresh = std::exchange(heartbeats_[rank.rank], pulse.seconds) != pulse.seconds;
        if (!isFresh || rank.generation < 0 || rank.lost || rank.isGone()) {
            continue;
        }
        const bool saves = rank.phase == "saving" && std::max(pulse.stuckFor.value_or(0), pulse.waited()) < hangSeconds;
        const bool works = !pulse.stuckFor && !pulse.waitingSince;
        progress = progress || saves || works;
    }
    return progress;
}

} // namespace paceline
