#pragma once

// Cuts a chain of layers into pipeline stages so that the slowest stage is as fast as possible. This is the
// chains-on-chains partitioning problem, for devices that differ in speed and memory.
//
// A dynamic programme decides whether any cuts keep within given limits of time and memory, and finds the cuts that
// send the fewest bytes. Two binary searches around it find the tightest limits: first on memory, and then on time.

#include <cstdint>
#include <optional>
#include <vector>

namespace paceline {

/// What each node would cost if it were in one particular stage. Every list has one entry for each node. The costs are
/// integers, so that every rank finds exactly the same cuts.
struct StageCosts {
    std::vector<int64_t> time; ///< The node's forward and backward pass.
    std::vector<int64_t> bytes;
    std::vector<bool> allowed;      ///< False if the rules keep the node out of this stage.
    std::vector<int64_t> entryTime; ///< The transfer from the previous stage, if this stage begins at the node.
    int64_t availableBytes = 0;     ///< 0 if there is no limit.
};

/// Cuts the nodes into contiguous stages, none of them empty, so that the slowest stage or link is as fast as memory
/// allows. If no cuts fit into memory, it exceeds the memory by as few percent as it can.
///
/// Among equally fast cuts, it takes those with the fewest `cutBytes` in total. `cutBytes[n]` is the cost of a cut just
/// before node n. Returns the first node of each stage, or nothing if `allowed` rules out every way.
std::optional<std::vector<int>> balanceStages(const std::vector<StageCosts>& stages,
                                              const std::vector<int64_t>& cutBytes);

} // namespace paceline
