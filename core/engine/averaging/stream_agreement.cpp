#include "core/engine/averaging/stream_agreement.h"

namespace paceline {
namespace {

/// Returns the group rank whose epoch is shortest, with its length, unless all are equally long.
std::optional<std::pair<int, int64_t>> findShortest(const EpochLength& length, const Group& group) {
    if (group.size() == 1) {
        return std::nullopt;
    }
    const Tensor lengths = group.allGatherConcatenated(at::full({1}, length.samples, at::kLong));
    const std::span<const int64_t> byRank(lengths.const_data_ptr<int64_t>(), static_cast<size_t>(group.size()));
    const auto [shortest, longest] = std::ranges::minmax_element(byRank);
    if (*shortest == *longest) {
        return std::nullopt;
    }
    return std::pair(static_cast<int>(shortest - byRank.begin()), *shortest);
}

Message endsEarly(int64_t epoch, int64_t samples) {
    return message("data_differs", "Its training data ends after %1 samples of epoch %2, but another rank's goes on. "
                                   "dataset() must give the same on every rank. If a host has a data_root, compare "
                                   "its files.")
        .arg(samples)
        .arg(epoch + 1);
}

} // namespace

int64_t commonReadAheadLimit(const Replica& replica, const Group& controlGroup) {
    const auto ownLimit = static_cast<double>(replica.workload().readAheadLimit());
    return std::llround(std::ranges::min(replica.modelGroup().makeAllGather(controlGroup)({ownLimit})).front());
}

void compareWithinReplica(const EpochLength& length, const ModelParallelGroup& modelGroup) {
    const auto shortest = findShortest(length, modelGroup.tensorGroup());
    if (!shortest) {
        return;
    }
    if (shortest->first == modelGroup.member()) {
        throw Failure(endsEarly(length.epoch, shortest->second));
    }
    throw GroupBroken({}); // That member's failure ends the run.
}

void compareAcrossReplicas(const EpochLength& length, const Group& controlGroup) {
    if (const auto shortest = findShortest(length, controlGroup)) {
        throw RankFailure(shortest->first, endsEarly(length.epoch, shortest->second));
    }
}

} // namespace paceline
