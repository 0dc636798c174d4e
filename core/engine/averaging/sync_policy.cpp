#include "core/engine/averaging/sync_policy.h"

#include "core/engine/averaging/stream_agreement.h"
#include "core/engine/averaging/weight_agreement.h"

#include <numeric>

namespace paceline {
namespace {

/// Under NCCL the host runs ahead of the GPU through the optimiser's step. Reading the newest statistics would make it
/// wait, so the reports stay one interval behind.
size_t reportLagIntervals(const AveragingSpec& averaging) {
    return averaging.nccl ? 1 : 0;
}

/// Returns one replica's part of a global batch. If the samples' lengths are known, and every replica is to have
/// samples, it is chosen by those. Otherwise it is consecutive samples.
Slices shareOfGlobalBatch(const Slice& batch, const Lengths& lengths, const std::vector<double>& ratios, size_t replica,
                          int64_t minSamples, const ChunkLimits& limits) {
    if (std::ssize(lengths) < minSamples * std::ssize(ratios)) {
        const std::vector<int64_t> sizes = splitBatchByRatios(batch.count, ratios, minSamples);
        const auto end = sizes.begin() + static_cast<std::ptrdiff_t>(replica);
        return {
            {.epoch = batch.epoch, .first = std::accumulate(sizes.begin(), end, batch.first), .count = sizes[replica]}};
    }
    const std::vector<std::vector<size_t>> shares = shareByLength(lengths, ratios, limits);
    Slices share;
    for (const size_t index : shares[replica]) {
        share.push_back({.epoch = batch.epoch, .first = batch.first + static_cast<int64_t>(index), .count = 1});
    }
    return share;
}

} // namespace

SyncPolicy::SyncPolicy(const RankSpec& spec, Replica& replica, const Group& tensorGroup, const Group& controlGroup)
    : spec_(spec), replica_(replica), tensorGroup_(tensorGroup), controlGroup_(controlGroup),
      sharesFollowSpeed_(spec.averaging.cadence.rebalancing == Rebalancing::Always),
      balance_(initialBalance(spec.shares)),
      reporter_(replica.log(), reportLagIntervals(spec.averaging), replica.modelGroup().makeAllGather(controlGroup),
                [this](const auto& seconds, const auto& work) { rebalance(seconds, work); }),
      bufferBackup_(replica.workload()) {
    replica.regroup(tensorGroup);
}

bool SyncPolicy::trainUntil(int64_t lastStep, const std::function<bool()>& wantsStop) {
    const RunLength& length = replica_.length();
    startPosition_ = replica_.log().progress().position;
    Position position = startPosition_;
    if (replica_.workload().isStream()) {
        planReadingAhead(position);
    }
    bool stopping = false;
    while (position.step < lastStep && !stopping) {
        lastStep = std::min(lastStep, readAhead(position));
        const bool beginsStream = replica_.workload().isStream() && position.cursor == 0;
        if (prefetchRatios_ != balance_.ratios || prefetchEpochSamples_ != length.epochSamples() || beginsStream) {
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

void SyncPolicy::planReadingAhead(const Position& position) {
    constexpr int64_t maxStepsPerComparison = 16;
    const int64_t globalBatch = replica_.length().globalBatch;
    const CommonReadAhead common = agreeOnReadAhead(replica_, controlGroup_);
    prefetchedSamples_ = (common.batches + 1) * globalBatch;
    const int64_t spareSamples = common.maxSamples - prefetchedSamples_ - replica_.readAheadMargin() - globalBatch;
    stepsPerComparison_ = std::clamp<int64_t>(spareSamples / globalBatch, 1, maxStepsPerComparison);
    comparedUntil_ = position.cursor;
}

/// The ranks plan only with what they have compared. Reading several steps ahead makes those comparisons rare.
int64_t SyncPolicy::readAhead(const Position& position) {
    if (!replica_.workload().isStream()) {
        return replica_.lastStep();
    }
    const bool isComparisonDue = position.cursor >= comparedUntil_;
    if (isComparisonDue) {
        comparedUntil_ = position.cursor + samplesPerComparison(position.step);
    }
    const int64_t samples = comparedUntil_ - position.cursor + prefetchedSamples_;
    const EpochLength length = replica_.readAhead(position, samples, position.cursor);
    if (isComparisonDue) {
        compareOnAllRanks(length, replica_.modelGroup(), controlGroup_);
    }
    return replica_.lastStepOfStream(position);
}

int64_t SyncPolicy::samplesPerComparison(int64_t stepsDone) const {
    return std::min(stepsPerComparison_, replica_.lastStep() - stepsDone) * replica_.length().globalBatch;
}

void SyncPolicy::rebalance(const std::vector<double>& seconds, const std::vector<double>& work) {
    if (sharesFollowSpeed_) {
        balance_ = rebalanced(withMeasurements(balance_, seconds, work));
    }
}

void SyncPolicy::prefetchFrom(Position position) {
    prefetchRatios_ = balance_.ratios;
    prefetchEpochSamples_ = replica_.length().epochSamples();
    Workload& workload = replica_.workload();
    const int64_t lastEpoch = workload.isStream() ? position.epoch : std::numeric_limits<int64_t>::max();
    // The source of a built-in model runs on another thread, so it has copies of all that may change.
    workload.setBatchSource([&workload, position, lastEpoch, length = replica_.length(), ratios = prefetchRatios_,
                             replica = static_cast<size_t>(controlGroup_.rank()), minBatch = minLocalBatch(),
                             limits = spec_.commonChunkLimits]() mutable -> std::optional<Slices> {
        if (position.epoch > lastEpoch) {
            return std::nullopt;
        }
        const Slice batch{.epoch = position.epoch, .first = position.cursor, .count = length.batchAt(position)};
        position = length.after(position);
        return shareOfGlobalBatch(batch, workload.lengthsOf(Split::Train, batch), ratios, replica, minBatch, limits);
    });
}

Replica::StepRequest SyncPolicy::prepareStep(const Position& position, int64_t lastStep) const {
    const int64_t samples = replica_.length().batchAt(position);
    Replica::StepRequest request{
        .step = position.step + 1, .globalSamples = samples, .measureDivergence = reporter_.wantsDivergence()};
    if (request.step < lastStep) {
        request.nextStep = request.step + 1;
    }
    if (replica_.workload().isStream()) {
        const int64_t ahead = samplesPerComparison(request.step) + prefetchedSamples_ + replica_.readAheadMargin();
        request.upcoming = {.epoch = position.epoch, .count = position.cursor + samples + ahead};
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
