#include "core/engine/averaging/stream_agreement.h"

namespace paceline {
namespace {

/// Blames the rank whose length is rarest, and among several of those the one with the shortest.
std::optional<RankFailure> findDifference(const EpochLength& length, const Group& group) {
    if (group.size() == 1) {
        return std::nullopt;
    }
    const Tensor lengths = group.allGatherConcatenated(at::full({1}, length.samples, at::kLong));
    const std::span<const int64_t> byRank(lengths.const_data_ptr<int64_t>(), static_cast<size_t>(group.size()));
    const auto [culprit, usual] = std::ranges::minmax_element(
        byRank, {}, [&](int64_t samples) { return std::pair(std::ranges::count(byRank, samples), samples); });
    if (*culprit == *usual) {
        return std::nullopt;
    }
    Message text = *culprit < *usual
                       ? message("data_differs", "Its training data ends after %1 samples of epoch %2, but another "
                                                 "rank's goes on. The dataset and any sampler must give the same on "
                                                 "every rank. If a host has a data_root, compare its files.")
                       : message("data_differs", "Its training data goes on after %1 samples of epoch %2, where other "
                                                 "ranks' ends. The dataset and any sampler must give the same on "
                                                 "every rank. If a host has a data_root, compare its files.");
    return RankFailure(static_cast<int>(culprit - byRank.begin()),
                       std::move(text).arg(std::min(*culprit, *usual)).arg(length.epoch + 1));
}

} // namespace

CommonReadAhead agreeOnReadAhead(const Replica& replica, const Group& controlGroup) {
    const Workload& workload = replica.workload();
    const ValuesByRank rows = replica.modelGroup().makeAllGather(controlGroup)(
        {static_cast<double>(workload.readAheadLimit()), static_cast<double>(workload.batchesAhead())});
    CommonReadAhead common{.maxSamples = std::numeric_limits<int64_t>::max()};
    for (const std::vector<double>& row : rows) {
        common.maxSamples = std::min<int64_t>(common.maxSamples, std::llround(row[0]));
        common.batches = std::max<int64_t>(common.batches, std::llround(row[1]));
    }
    return common;
}

void compareWithinReplica(const EpochLength& length, const ModelParallelGroup& modelGroup) {
    const std::optional<RankFailure> difference = findDifference(length, modelGroup.tensorGroup());
    if (!difference) {
        return;
    }
    if (difference->rank == modelGroup.member()) {
        throw Failure(difference->reason());
    }
    throw GroupBroken({}); // That member's failure ends the run.
}

void compareAcrossReplicas(const EpochLength& length, const Group& controlGroup) {
    if (const std::optional<RankFailure> difference = findDifference(length, controlGroup)) {
        throw RankFailure(*difference);
    }
}

void compareOnAllRanks(const EpochLength& length, const ModelParallelGroup& modelGroup, const Group& controlGroup) {
    compareWithinReplica(length, modelGroup);
    compareAcrossReplicas(length, controlGroup);
}

} // namespace paceline
