#include "core/engine/averaging/local_sgd_policy.h"

#include "core/engine/collectives/object_collectives.h"
#include "core/engine/common/tensor_helpers.h"

#include <numeric>

namespace paceline {
namespace {

// Checkpoints store these names.
constexpr const char* localStepsTensor = "anchor";
constexpr const char* lowerLimitSuspendedTensor = "floor_suspended";

/// How much of a delayed correction a replica applies, once it has trained `trainedFraction` of the next round.
///
/// A correction gets staler with each batch, so it counts in full at the start of that round, and half at its end.
double correctionStrength(double trainedFraction) {
    return 1 - trainedFraction / 2;
}

} // namespace

LocalSgdPolicy::LocalSgdPolicy(const RankSpec& spec, Replica& replica, const Group& tensorGroup,
                               const Group& controlGroup, Recorder& recorder)
    : spec_(spec), settings_(spec.averaging.cadence), groupRank_(static_cast<size_t>(controlGroup.rank())),
      replica_(replica), controlGroup_(controlGroup), recorder_(recorder),
      averager_(replica, spec.averaging, tensorGroup), cadence_(initialCadence(settings_, spec.shares)) {}

bool LocalSgdPolicy::trainUntil(int64_t lastStep, const std::function<bool()>& wantsStop) {
    position_ = replica_.log().progress().position;
    if (replica_.workload().isStream()) {
        readAheadLimit_ = agreeOnReadAhead(replica_, controlGroup_).maxSamples;
        compareOnAllRanks(readAhead(0), replica_.modelGroup(), controlGroup_);
    }
    bool stopping = false;
    while (position_.step < lastStep) {
        lastStep = readAheadOfNextRound(lastStep);
        currentRound_ = planNextRound(lastStep);
        trainRound(currentRound_);
        // Under `async`, the round before this one may still be open.
        stopping |= finishSentRound(currentRound_);

        currentRound_.wantsStop = wantsStop();
        // The ranks always wait for the last all-reduce, so that they return with equal weights.
        currentRound_.background = spec_.averaging.policyTraits().averagesInBackground && position_.step < lastStep;
        startAllReduce(std::exchange(currentRound_, {}));
        if (!sentRound_.background) {
            stopping |= finishSentRound(sentRound_);
        }
        if (stopping && !hasRequeuedSamples()) {
            lastStep = std::min(lastStep, earliestStopStep());
        }
    }
    synchronizeIntegerBuffers();
    return stopping;
}

/// Stopping trains one more short round, up to the end of a step. Any policy can resume a checkpoint from there. That
/// round must not consist of a single sample, on which batch norm fails.
int64_t LocalSgdPolicy::earliestStopStep() const {
    const bool leavesSingleSample =
        samplesPastStep_ > 0 && replica_.length().batchAt(position_) - samplesPastStep_ == 1;
    return position_.step + (leavesSingleSample ? 2 : 1);
}

int64_t LocalSgdPolicy::readAheadOfNextRound(int64_t lastStep) {
    if (!replica_.workload().isStream()) {
        return lastStep;
    }
    // The round is first planned as if the stream went on. It is planned again if it then turns out to end.
    readAhead(0);
    lastStep = std::min(lastStep, replica_.lastStepOfStream(position_));
    plannedLength_ = readAhead(divideNextRound(lastStep).totalSamples());
    compareWithinReplica(plannedLength_, replica_.modelGroup());
    return std::min(lastStep, replica_.lastStepOfStream(position_));
}

/// A broken round needs its samples again, so all since the last average stay at hand.
EpochLength LocalSgdPolicy::readAhead(int64_t samples) {
    int64_t firstNeeded = replica_.log().progress().position.cursor;
    if (averagedPosition().samples < requeued_.end()) {
        for (const Slice& slice : requeued_.slices) {
            firstNeeded = std::min(firstNeeded, slice.first);
        }
    }
    return replica_.readAhead(position_, samplesPastStep_ + samples, firstNeeded);
}

Round LocalSgdPolicy::divideNextRound(int64_t lastStep) const {
    const RunLength& length = replica_.length();
    if (replica_.workload().isStream()) {
        constexpr int64_t minSteps = 2;
        const int64_t stepsInMemory = readAheadLimit_ / length.globalBatch;
        lastStep = std::min(lastStep, position_.step + std::max(minSteps, stepsInMemory));
    }
    int64_t maxSamples = length.samplesUntil(position_, lastStep) - samplesPastStep_;
    // The limit keeps a round short until the ranks' speeds are known. An all-reduce that is under way will bring
    // them, and a second short round would only cost another all-reduce.
    if (!allReduce_.valid()) {
        const int64_t limit = roundSampleLimit(settings_, cadence_, length.globalBatch);
        const bool leavesSeveralSamples = maxSamples - 1 > limit;
        if (leavesSeveralSamples) {
            maxSamples = limit;
        }
    }
    return planRound(settings_, cadence_, length.globalBatch, maxSamples, leadSeconds_);
}

RoundWork LocalSgdPolicy::planNextRound(int64_t lastStep) {
    const RunLength& length = replica_.length();
    RoundWork work;
    work.round = divideNextRound(lastStep);
    const std::vector<int64_t>& samples = work.round.samples;
    work.firstSample =
        std::accumulate(samples.begin(), samples.begin() + controlGroup_.rank(), position_.samples + samplesPastStep_);
    prefetchBatches(work);

    samplesPastStep_ += work.round.totalSamples();
    work.firstStep = position_.step;
    work.reached = length.afterSamples(position_, samplesPastStep_);
    samplesPastStep_ -= work.reached.samples - position_.samples;
    work.samplesPastStep = samplesPastStep_;
    position_ = work.reached;
    return work;
}

/// Cuts this rank's samples into batches of near-equal size. The source may run on another thread, so it has copies of
/// all that it needs.
void LocalSgdPolicy::prefetchBatches(const RoundWork& work) {
    replica_.workload().setBatchSource([nextSample = work.firstSample, samplesLeft = work.round.samples[groupRank_],
                                        batchesLeft = work.round.batches[groupRank_], requeued = requeued_,
                                        length = replica_.length(),
                                        from = position_]() mutable -> std::optional<Slices> {
        if (batchesLeft == 0) {
            return std::nullopt;
        }
        const SampleRange batch{.first = nextSample, .count = (samplesLeft + batchesLeft - 1) / batchesLeft};
        nextSample += batch.count;
        samplesLeft -= batch.count;
        --batchesLeft;
        return requeued.resolve(length, from, batch);
    });
}

void LocalSgdPolicy::trainRound(RoundWork& work) {
    StepLog& log = replica_.log();
    work.startedAt = log.now();
    const int64_t batches = work.round.batches[groupRank_];
    for (int64_t batch = 0; batch < batches; ++batch) {
        controlGroup_.throwIfBroken();
        if (hasAverageArrived()) {
            applyAverage(work);
        }
        Replica::StepRequest request{.step = work.stepOf(groupRank_, batch)};
        if (batch + 1 < batches) {
            request.nextStep = work.stepOf(groupRank_, batch + 1);
        }
        // The next round is likely to be as long as this one, so each batch reads a part of that much.
        if (replica_.workload().isStream() && position_.epoch == log.progress().position.epoch) {
            const int64_t roundEnd = position_.cursor + samplesPastStep_ + replica_.readAheadMargin();
            request.upcoming = {.epoch = position_.epoch,
                                .count = roundEnd + work.round.totalSamples() * (batch + 1) / batches};
        }
        work.steps.push_back(replica_.train(request));
    }
    // This is the round's only wait for the device. The next round is planned from the times that it reads.
    log.read(work.steps);
    work.trainedAt = work.steps.empty() ? work.startedAt : work.steps.back().times.back();
}

void LocalSgdPolicy::startAllReduce(RoundWork work) {
    sentRound_ = std::move(work);
    isSentRoundOpen_ = true;
    sentRound_.sentAt = std::max(sentRound_.trainedAt, recorder_.now());
    sentRound_.exchangeSeconds = exchangeSeconds_;
    sentLength_ = plannedLength_;
    const Round& round = sentRound_.round;
    averager_.snapshot(static_cast<double>(round.samples[groupRank_]) / static_cast<double>(round.totalSamples()));
    if (!sentRound_.background) {
        allReduce_ = std::async(std::launch::deferred, [this] { return runAllReduce(); });
        return;
    }
    // The background thread uses another stream, so the snapshot must be complete first.
    const at::Device device(spec_.device);
    finishQueuedWork(device);
    allReduce_ = std::async(std::launch::async, [this, device] {
        const BackgroundWork background(device);
        return runAllReduce();
    });
}

RoundReport LocalSgdPolicy::runAllReduce() {
    // A comparison before the round would make the ranks wait for each other under `async`. This one is soon enough:
    // replicas that have planned different rounds don't average them, and so keep the last average.
    if (replica_.workload().isStream()) {
        compareAcrossReplicas(sentLength_, controlGroup_);
    }
    const WeightAverager::Drift drift = averager_.allReduce();
    sentRound_.averagedAt = recorder_.now();
    sentRound_.divergence = drift.divergence;
    sentRound_.changeNorm = drift.changeNorm;
    const AllGatherFunction allGather = replica_.modelGroup().makeAllGather(controlGroup_);
    RoundReport report(sentRound_,
                       exchangeStatistics(allGather, sentRound_.statistics(), workloadReadings(sentRound_.steps)));
    exchangeSeconds_ = recorder_.now() - sentRound_.averagedAt;
    return report;
}

/// The ranks of a model-parallel replica must all apply the average between the same two batches. Otherwise their
/// copies of a replicated weight would drift apart.
bool LocalSgdPolicy::hasAverageArrived() const {
    if (!allReduce_.valid()) {
        return false;
    }
    const bool isReady = allReduce_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    return replica_.modelGroup().isTrueOnAllMembers(isReady);
}

void LocalSgdPolicy::applyAverage(const RoundWork& current) {
    const RoundReport& report = sentRoundReport_.emplace(allReduce_.get());
    sentRound_.batchesDuringAllReduce = std::ssize(current.steps);
    const std::optional<RankFailure> failure = report.failure(spec_.optimizer.scaleLoss);
    if (failure) {
        positionBeforeFailure_ = averagedPosition();
    } else if (sentRound_.background) {
        const auto batches = static_cast<double>(std::max<int64_t>(1, current.round.batches[groupRank_]));
        const double trainedFraction = static_cast<double>(sentRound_.batchesDuringAllReduce) / batches;
        averager_.applyDelayedCorrection(correctionStrength(trainedFraction));
    } else {
        averager_.adoptAverage();
    }
    isSentRoundOpen_ = false;
    averagedSamplesPastStep_ = sentRound_.samplesPastStep;
    // A round that has failed is recorded too, so that the charts show what went wrong.
    report.record(replica_.log(), [this](int64_t step) { return replica_.learningRateAt(step); });
    if (failure) {
        throw RankFailure(*failure);
    }
}

bool LocalSgdPolicy::finishSentRound(const RoundWork& current) {
    if (allReduce_.valid() || sentRoundReport_) {
        replica_.heartbeat().enter(SpanKind::Wait);
        // A rank that has the average already enters the scope too, so that all ranks count the same collectives.
        const Heartbeat::CollectiveScope collective(replica_.heartbeat());
        if (allReduce_.valid()) {
            applyAverage(current);
        }
    }
    if (!sentRoundReport_) {
        return false;
    }

    // The ranks get the result at different times. All update the controller only here, so they plan alike.
    const RoundOutcome outcome = sentRoundReport_->outcome();
    const bool anyRankWantsStop = sentRoundReport_->wantsStop();
    sentRoundReport_.reset();
    const Verdict previousVerdict = cadence_.verdict;
    cadence_ = nextCadence(settings_, cadence_, sentRound_.round, outcome);
    if (sentRound_.background) {
        leadSeconds_ = leadSecondsAfter(cadence_.balance, outcome, current.round);
    } else {
        leadSeconds_.clear();
    }
    if (replica_.log().options().leads() && cadence_.verdict != previousVerdict) {
        recorder_.event(DivergenceGuardEvent{.verdict = cadence_.verdict,
                                             .step = sentRound_.reached.step,
                                             .divergence = outcome.divergence,
                                             .localSteps = cadence_.localSteps});
    }
    return anyRankWantsStop;
}

void LocalSgdPolicy::synchronizeIntegerBuffers() const {
    NamedTensors counters = replica_.workload().buffers();
    std::erase_if(counters, [](const auto& entry) { return entry.second.is_floating_point(); });
    // Of integers, weightedMean() gives the largest.
    copyTensors(counters, weightedMean(allGatherTensors(counters, controlGroup_), shares()));
}

int64_t LocalSgdPolicy::localBatchSize() const {
    return localBatchSizes(spec_.length.globalBatch, spec_.shares.size())[groupRank_];
}

NamedTensors LocalSgdPolicy::sharedState() const {
    NamedTensors state = averager_.sharedState();
    state.merge(balanceToTensors(cadence_.balance));
    state[localStepsTensor] = at::scalar_tensor(cadence_.localSteps, at::kLong);
    state[lowerLimitSuspendedTensor] = at::scalar_tensor(cadence_.lowerLimitSuspended ? 1 : 0, at::kLong);
    return state;
}

void LocalSgdPolicy::restoreSharedState(const NamedTensors& state) {
    copyTensors(averager_.sharedState(), state);
    const auto savedNumber = [&](const char* name, int64_t fallback) {
        return state.contains(name) ? state.at(name).item<int64_t>() : fallback;
    };
    const CadenceState saved{.localSteps = savedNumber(localStepsTensor, cadence_.localSteps),
                             .verdict = Verdict::Clear,
                             .lowerLimitSuspended = savedNumber(lowerLimitSuspendedTensor, 0) != 0,
                             .balance = balanceFromTensors(state)};
    cadence_ = resumedCadence(settings_, cadence_, saved);
}

NamedTensors LocalSgdPolicy::localState() const {
    NamedTensors state = averager_.localState();
    state.merge(withPrefix("optimizer/", replica_.optimizer().state()));
    return state;
}

} // namespace paceline
