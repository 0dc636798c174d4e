#include "core/engine/averaging/sync_policy.h"

#include "core/engine/averaging/weight_agreement.h"

#include <numeric>

namespace paceline {
namespace {

/// Under NCCL the host runs ahead of the GPU through the optimiser's step. Reading the newest statistics would make it
/// wait, so the reports stay one interval behind.
size_t reportLagIntervals(const AveragingSpec& averaging) {
    return averaging.nccl ? 1 : 0;
}

} // namespace

SyncPolicy::SyncPolicy(const RankSpec& spec, Replica& replica, const Group& tensorGroup, const Group& controlGroup)
    : spec_(spec), replica_(replica), tensorGroup_(tensorGroup), controlGroup_(controlGroup),
      sharesFollowSpeed_(spec.averaging.cadence.rebalancing == Rebalancing::Always),
      balance_(initialBalance(spec.shares)),
      reporter_(replica.log(), reportLagIntervals(spec.averaging), replica.modelGroup().makeAllGather(controlGroup),
                [this](const auto& seconds, const auto& samples) { rebalance(seconds, samples); }),
      bufferBackup_(replica.workload()) {
    replica.regroup(tensorGroup);
}

bool SyncPolicy::trainUntil(int64_t lastStep, const std::function<bool()>& wantsStop) {
    const RunLength& length = replica_.length();
    startPosition_ = replica_.log().progress().position;
    Position position = startPosition_;
    bool stopping = false;
    while (position.step < lastStep && !stopping) {
        if (prefetchRatios_ != balance_.ratios) {
            prefetchFrom(position);
        }
        bufferBackup_.save(replica_.optimizer().halted());
        isInStep_ = true;
        TimedStep step = replica_.train(prepareStep(position, lastStep));
        isInStep_ = false;
        position = length.after(position);
        reporter_.add(std::move(step), position);

        // Under NCCL this is where the host waits for the other ranks, as it reads the device's times.
        const Heartbeat::CollectiveScope collective(replica_.heartbeat());
        const bool wantsStopHere = wantsStop();
        const bool mustReportAll = position.step == lastStep || hasSeenNonFiniteStep();
        stopping = reporter_.exchange(mustReportAll, wantsStopHere);
    }
    reporter_.exchange(/*drain=*/true, /*wantsStop=*/true);
    return stopping;
}

void SyncPolicy::rebalance(const std::vector<double>& seconds, const std::vector<double>& samples) {
    if (sharesFollowSpeed_) {
        balance_ = rebalanced(withMeasurements(balance_, seconds, samples));
    }
}

void SyncPolicy::prefetchFrom(Position position) {
    prefetchRatios_ = balance_.ratios;
    // The source may run on another thread, so it has copies of all that it needs.
    replica_.workload().setBatchSource([position, length = replica_.length(), ratios = prefetchRatios_,
                                        groupRank = controlGroup_.rank(), minBatch = minLocalBatch()]() mutable {
        const Position from = position;
        position = length.after(from);
        const std::vector<int64_t> sizes = splitBatchByRatios(length.batchAt(from), ratios, minBatch);
        const int64_t first = std::accumulate(sizes.begin(), sizes.begin() + groupRank, from.cursor);
        return Slices{Slice{.epoch = from.epoch, .first = first, .count = sizes[static_cast<size_t>(groupRank)]}};
    });
}

Replica::StepRequest SyncPolicy::prepareStep(const Position& position, int64_t lastStep) const {
    const int64_t samples = replica_.length().batchAt(position);
    Replica::StepRequest request{
        .step = position.step + 1, .globalSamples = samples, .measureDivergence = reporter_.wantsDivergence()};
    if (request.step < lastStep) {
        request.nextStep = request.step + 1;
    }

    // A short batch leaves some ranks without samples. They don't call loss(), and so miss whatever it does to the
    // model. Before the update they copy those effects from the rank with the most samples.
    const bool someRankIsIdle = samples < minLocalBatch() * controlGroup_.size();
    if (someRankIsIdle && replica_.workload().runsUserCode()) {
        replica_.workload().beginTrackingStateChanges();
        request.beforeUpdate = [this, sizes = splitBatchByRatios(samples, prefetchRatios_, minLocalBatch())] {
            const auto donor = static_cast<int>(std::ranges::max_element(sizes) - sizes.begin());
            replica_.adoptGradientFrom(donor, controlGroup_);
            WeightAgreement(spec_, replica_, controlGroup_).catchUpIdleRanks(sizes);
        };
    }
    return request;
}

bool SyncPolicy::hasSeenNonFiniteStep() const {
    // Asking the optimiser would make a host that runs ahead wait for its GPU. That host finds out from the next
    // report.
    const bool hostRunsAhead = spec_.averaging.nccl && !replica_.workload().hasOptimizer();
    return !hostRunsAhead && replica_.optimizer().isHalted();
}

std::vector<TimedStep> SyncPolicy::halt() {
    prefetchRatios_.clear(); // This makes the next trainUntil() prefetch anew.
    replica_.leaveGroup();
    const bool stepBrokeOff = isInStep_;
    isInStep_ = false;
    if (stepBrokeOff || replica_.optimizer().isHalted()) {
        bufferBackup_.restore();
    }
    return reporter_.abandon();
}

/// The weights need no change: after a value that isn't finite the optimiser skips every step, so they are still those
/// of the last good one. Only the position has run on.
std::optional<Position> SyncPolicy::rollBackToAgreedWeights() {
    if (replica_.optimizer().isHalfDone()) {
        return std::nullopt;
    }
    const std::optional<int64_t> firstSkippedStep = replica_.log().firstSkippedStep();
    if (!firstSkippedStep) {
        return replica_.log().progress().position;
    }
    Position lastGood = startPosition_;
    while (lastGood.step + 1 < *firstSkippedStep) {
        lastGood = replica_.length().after(lastGood);
    }
    return lastGood;
}

void SyncPolicy::regroup(const std::vector<int>& previousGroupRanks) {
    if (sharesFollowSpeed_) {
        balance_ = balanceAfterRegrouping(balance_, previousGroupRanks);
    } else {
        balance_ = initialBalance(spec_.shares);
    }
    replica_.regroup(tensorGroup_);
}

/// Only some ranks may have called loss() for the step that broke off, so all copy its side effects from the donor.
void SyncPolicy::resynchronize(int donor, bool /*wasBehind*/) {
    replica_.workload().beginTrackingStateChanges();
    WeightAgreement(spec_, replica_, controlGroup_).catchUpWith(donor, /*isReceiver=*/true);
}

int64_t SyncPolicy::localBatchSize() const {
    const auto groupRank = static_cast<size_t>(replica_.log().options().groupRank);
    return splitBatchByRatios(spec_.length.globalBatch, balance_.ratios, minLocalBatch())[groupRank];
}

NamedTensors SyncPolicy::sharedState() const {
    return sharesFollowSpeed_ ? balanceToTensors(balance_) : NamedTensors();
}

void SyncPolicy::restoreSharedState(const NamedTensors& state) {
    const Balance saved = balanceFromTensors(state);
    if (sharesFollowSpeed_ && saved.ratios.size() == balance_.ratios.size()) {
        balance_ = saved;
    }
}

} // namespace paceline
