#include "core/training/parallel/stage_balance.h"

#include <deque>
#include <limits>

namespace paceline {
namespace {

/// Stands for no limit, and for the cost of what is impossible. It leaves room to add to it without overflow.
constexpr int64_t infiniteCost = std::numeric_limits<int64_t>::max() / 4;

/// What no stage may exceed.
struct StageLimits {
    int64_t time = infiniteCost;
    int64_t percentOfMemory = infiniteCost;
};

/// One row of the dynamic programme. Entry n describes the best way to put the first n nodes into the stages so far.
struct PartitionRow {
    explicit PartitionRow(size_t nodeCount) : cutBytes(nodeCount + 1, infiniteCost), lastStageStart(nodeCount + 1) {}

    std::vector<int64_t> cutBytes;   ///< The total over its cuts, or infiniteCost if there is no such way.
    std::vector<int> lastStageStart; ///< The first node of its last stage.
};

/// Computes the next row, by appending `stage` to the ways of the `previous` row.
///
/// If the stage ends at node `last`, the limits allow it to start anywhere from `earliestStart` to `last`. That range
/// only moves forward as `last` does, so its cheapest start is a sliding minimum. A monotonic queue gives those in
/// linear time.
PartitionRow appendStage(const PartitionRow& previous, const StageCosts& stage, const std::vector<int64_t>& cutBytes,
                         StageLimits limits) {
    struct Start {
        size_t node;
        int64_t cutBytes;
    };
    PartitionRow row(cutBytes.size());
    std::deque<Start> starts; // Both members ascend, so the front is the cheapest.
    size_t earliestStart = 0;
    int64_t time = 0; // This and `bytes` are totals over the nodes from `earliestStart` to `last`.
    int64_t bytes = 0;
    const auto exceedsLimits = [&] {
        // Dividing, and not multiplying, avoids an overflow.
        const bool exceedsMemory =
            stage.availableBytes > 0 && bytes / limits.percentOfMemory > stage.availableBytes / 100;
        return time > limits.time || exceedsMemory;
    };
    for (size_t last = 0; last < cutBytes.size(); ++last) {
        const bool canStartHere = previous.cutBytes[last] < infiniteCost && stage.entryTime[last] <= limits.time;
        if (canStartHere) {
            const Start start{.node = last, .cutBytes = previous.cutBytes[last] + cutBytes[last]};
            while (!starts.empty() && starts.back().cutBytes >= start.cutBytes) {
                starts.pop_back();
            }
            starts.push_back(start);
        }
        time += stage.time[last];
        bytes += stage.bytes[last];
        while (earliestStart <= last && (!stage.allowed[last] || exceedsLimits())) {
            time -= stage.time[earliestStart];
            bytes -= stage.bytes[earliestStart];
            ++earliestStart;
        }
        while (!starts.empty() && starts.front().node < earliestStart) {
            starts.pop_front();
        }
        if (!starts.empty()) {
            row.lastStageStart[last + 1] = static_cast<int>(starts.front().node);
            row.cutBytes[last + 1] = starts.front().cutBytes;
        }
    }
    return row;
}

/// Returns the first node of each stage, for the cuts with the fewest bytes that keep within `limits`, if any do.
std::optional<std::vector<int>> cheapestCutsWithin(const std::vector<StageCosts>& stages,
                                                   const std::vector<int64_t>& cutBytes, StageLimits limits) {
    const size_t nodeCount = cutBytes.size();
    // The first row has no stages, which hold no nodes at no cost.
    PartitionRow row(nodeCount);
    row.cutBytes[0] = 0;
    std::vector<std::vector<int>> startsByStage;
    for (const StageCosts& stage : stages) {
        row = appendStage(row, stage, cutBytes, limits);
        startsByStage.push_back(row.lastStageStart);
    }
    if (row.cutBytes[nodeCount] >= infiniteCost) {
        return std::nullopt;
    }
    // The best way is traced back from the last stage.
    std::vector<int> firstNodes(stages.size());
    size_t stageEnd = nodeCount;
    for (size_t count = stages.size(); count > 0; --count) {
        const size_t stage = count - 1;
        firstNodes[stage] = startsByStage[stage][stageEnd];
        stageEnd = static_cast<size_t>(firstNodes[stage]);
    }
    return firstNodes;
}

/// Finds by binary search the smallest limit from `low` on that `isFeasible`. Returns `high` if none below it is.
template <typename Predicate>
int64_t smallestFeasibleLimit(int64_t low, int64_t high, const Predicate& isFeasible) {
    if (isFeasible(low)) {
        return low;
    }
    while (high - low > 1) {
        const int64_t middle = low + (high - low) / 2;
        if (isFeasible(middle)) {
            high = middle;
        } else {
            low = middle;
        }
    }
    return high;
}

} // namespace

std::optional<std::vector<int>> balanceStages(const std::vector<StageCosts>& stages,
                                              const std::vector<int64_t>& cutBytes) {
    const auto isFeasible = [&](StageLimits limits) {
        return cheapestCutsWithin(stages, cutBytes, limits).has_value();
    };
    if (!isFeasible({})) {
        return std::nullopt;
    }
    constexpr int64_t maxPercent = 100'000'000;
    int64_t percent =
        smallestFeasibleLimit(100, maxPercent, [&](int64_t limit) { return isFeasible({.percentOfMemory = limit}); });
    if (percent == maxPercent) {
        percent = infiniteCost;
    }
    const int64_t time = smallestFeasibleLimit(
        0, infiniteCost, [&](int64_t limit) { return isFeasible({.time = limit, .percentOfMemory = percent}); });
    return cheapestCutsWithin(stages, cutBytes, {.time = time, .percentOfMemory = percent});
}

} // namespace paceline
