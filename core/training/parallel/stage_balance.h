#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace paceline {

/// What each node would cost in one stage. All is in whole numbers, so that every rank finds the same cuts.
struct StageCosts {
    std::vector<int64_t> time;
    std::vector<int64_t> bytes;
    std::vector<bool> allowed;
    std::vector<int64_t> entryTime; ///< Of the transfers, if the stage begins at that node.
    int64_t room = 0;               ///< Bytes; 0 if there is no limit.
};

/// Cuts the nodes into contiguous stages, none empty, so that the slowest stage or link is as fast as memory allows.
/// Where nothing fits, it overfills as little as it can. Among equals it takes the cuts with the least `cutBytes`,
/// which are by the node after the cut. Returns each stage's first node; or nothing, if no way is allowed.
std::optional<std::vector<int>> balanceStages(const std::vector<StageCosts>& stages,
                                              const std::vector<int64_t>& cutBytes);

} // namespace paceline
