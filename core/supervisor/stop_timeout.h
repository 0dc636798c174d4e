#pragma once

#include "core/runs/state/rank_state.h"

#include <map>

namespace paceline {

/// Watches ranks that have been told to stop for signs of progress. The Supervisor postpones killing them for as long
/// as it sees such signs, since a large model may take minutes to save.
class StopTimeout {
public:
    /// Whether a heartbeat since the last call shows a rank that trains, validates or saves. A rank that only waits for
    /// another doesn't count. A rank that saves counts until it has stood still for `hangSeconds`.
    bool seesProgress(const std::vector<RankState>& ranks, double hangSeconds);
    /// A script doesn't say when it saves. This returns true each time that a rank has written another 4 MiB to files.
    bool seesWriting(const std::vector<RankState>& ranks);

private:
    std::map<int, double> lastHeartbeatSeconds_; ///< By rank, the time of the last heartbeat that was looked at.
    std::map<int, qint64> countedBytes_;         ///< By rank, the written bytes that have been counted as progress.
};

} // namespace paceline
