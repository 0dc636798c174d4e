#pragma once

#include "core/runs/state/rank_state.h"

#include <map>

namespace paceline {

/// Tells whether ranks that were told to stop are still worth waiting for. Those that only wait for another are not.
class StopTimeout {
public:
    /// True if, since the last call, a heartbeat has shown a rank that trains, validates or saves. A save counts until
    /// it has stood still for `hangSeconds`.
    bool seesProgress(const std::vector<RankState>& ranks, double hangSeconds);
    /// For a script, which doesn't say when it saves: true each time that a rank has written another 4 MiB to files.
    bool seesWriting(const std::vector<RankState>& ranks);

private:
    std::map<int, qint64> written_;    ///< By rank, its bytes when it last counted as writing.
    std::map<int, double> heartbeats_; ///< By rank, the time of the last.
};

} // namespace paceline
