#pragma once

#include "core/journal/rank_state.h"

#include <map>

namespace paceline {

/// Tells whether ranks that were told to stop are still worth waiting for. Those that only wait for another are not.
class StopPatience {
public:
    /// True if, since the last call, a heartbeat has shown a rank that trains, validates or saves. A save counts until
    /// it has stood still for `hangSeconds`.
    bool seesProgress(const std::vector<RankState>& ranks, double hangSeconds);

private:
    std::map<int, double> heartbeats_; ///< By rank, the time of the last.
};

} // namespace paceline
