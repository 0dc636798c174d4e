#pragma once

#include "core/engine/averaging/policy.h"
#include "core/engine/averaging/stream_agreement.h"
#include "core/engine/averaging/weight_averager.h"
#include "core/recording/round_report.h"
#include "core/training/schedule/requeued_samples.h"

#include <future>

namespace paceline {

/// The `cadence` and `async` policies: Local SGD.
///
/// Training goes in rounds. In a round each replica takes optimiser steps by itself, on as many batches as suit its
/// speed. The round ends with an all-reduce that averages the weights, by the samples that each replica has trained.
/// The ranks also all-gather their timings and losses. All run the controller of core/training/balancing/cadence.h on
/// those, so all plan the same next round.
///
/// Under `cadence` the ranks wait for the all-reduce, and adopt the average. Under `async` the all-reduce runs on
/// another thread while the next round trains. Its result is then a delayed correction: between two batches, each
/// replica adds the difference between the average and the weights that it had sent. At most one all-reduce is under
/// way at a time.
///
/// A step of the run is one global batch's worth of samples, whichever replicas train them. So a round may end in the
/// middle of a step.
///
/// If an all-reduce fails, the model is left as it was. In the next generation the surviving ranks average what they
/// have trained since the last average, and the samples that were left untrained are requeued.
class LocalSgdPolicy : public Policy {
public:
    LocalSgdPolicy(const RankSpec& spec, Replica& replica, const Group& tensorGroup, const Group& controlGroup,
                   Recorder& recorder);

    bool trainUntil(int64_t lastStep, const std::function<bool()>& wantsStop) override;
    void onWeightsReplaced() override { averager_.resetAverageToModel(); }
    void onTrackedParametersChanged() override { averager_.includeAllTracked(); }
    void onSettingsChanged() override { cadence_ = resumedCadence(settings_, cadence_, cadence_); }
    std::vector<TimedStep> halt() override;
    [[nodiscard]] int64_t agreedSamples() const override { return position_.samples + samplesPastStep_; }
    std::optional<Position> rollBackToAgreedWeights() override;
    void regroup(const std::vector<int>& previousGroupRanks) override;
    void resynchronize(int donor, bool wasBehind) override;
    [[nodiscard]] bool isAtWholeStep() const override { return samplesPastStep_ == 0 && !hasRequeuedSamples(); }
    [[nodiscard]] std::vector<double> shares() const override { return cadence_.balance.ratios; }
    [[nodiscard]] int64_t localBatchSize() const override;
    [[nodiscard]] NamedTensors sharedState() const override;
    void restoreSharedState(const NamedTensors& state) override;
    [[nodiscard]] NamedTensors localState() const override;

private:
    /// The samples that this rank has trained since the last average, in the two rounds that may be open.
    struct UnaveragedSamples {
        SampleRange ofSentRound = {};
        SampleRange ofCurrentRound = {};
    };

    /// Reads a stream as far as the next round needs. Returns `lastStep`, or the end of the epoch if that comes first.
    [[nodiscard]] int64_t readAheadOfNextRound(int64_t lastStep);
    /// Reads a stream through the `samples` that follow the planned rounds.
    EpochLength readAhead(int64_t samples);
    [[nodiscard]] Round divideNextRound(int64_t lastStep) const;
    /// Plans the next round, which ends with `lastStep` at the latest, and starts to prefetch this rank's batches.
    [[nodiscard]] RoundWork planNextRound(int64_t lastStep);
    void prefetchBatches(const RoundWork& work);
    void trainRound(RoundWork& work);
    /// The earliest step at which training can stop after the rounds planned so far.
    [[nodiscard]] int64_t earliestStopStep() const;

    /// Takes a snapshot of the weights, and makes `work` the sent round. A background all-reduce starts at once. Any
    /// other runs when its result is asked for.
    void startAllReduce(RoundWork work);
    /// Runs the sent round's collectives. Under `async` it runs on the background thread.
    [[nodiscard]] RoundReport runAllReduce();
    [[nodiscard]] bool hasAverageArrived() const;
    /// Waits for the all-reduce, applies its result to the weights, and records the sent round. `current` is the round
    /// that is being trained, or has just been. Throws a RankFailure if any rank had a value that isn't finite.
    void applyAverage(const RoundWork& current);
    /// Completes the sent round, if there is one, and updates the controller. Returns true if any rank wants to stop.
    bool finishSentRound(const RoundWork& current);
    /// Gives all replicas the largest value of each integer buffer, such as batch norm's `num_batches_tracked`.
    void synchronizeIntegerBuffers() const;

    /// The position of the last average. It may lie within a step.
    [[nodiscard]] Position averagedPosition() const;
    [[nodiscard]] bool hasRequeuedSamples() const { return agreedSamples() < requeued_.end(); }
    /// Copies from the donor how far the last average has got, and which samples are requeued.
    void copyProgressFrom(int donor);
    [[nodiscard]] std::vector<SampleRange> allGatherUnaveragedSamples() const;
    /// Moves `position_` over all the whole steps in `samplesPastStep_`, also across the ends of epochs.
    void advanceOverWholeSteps();

    const RankSpec& spec_;
    const CadenceSettings& settings_;
    size_t groupRank_;
    Replica& replica_;
    const Group& controlGroup_;
    Recorder& recorder_;
    WeightAverager averager_;
    CadenceState cadence_;
    /// Under `async`, how long before the last replica each one will be ready for the next round.
    std::vector<double> leadSeconds_;

    Position position_;           ///< The end of the last whole step that the planned rounds reach.
    int64_t samplesPastStep_ = 0; ///< The samples of the planned rounds that lie past `position_`.
    /// The samples of the averaged rounds that lie past the step log's position.
    int64_t averagedSamplesPastStep_ = 0;
    /// The position of the last average. It is set only once a round has had a value that isn't finite.
    std::optional<Position> positionBeforeFailure_;
    RequeuedSamples requeued_;
    int64_t readAheadLimit_ = 0;
    EpochLength plannedLength_;    ///< The length of a stream's epoch that the latest round has been planned for.
    EpochLength sentLength_;       ///< The same for the sent round.
    UnaveragedSamples unaveraged_; ///< halt() sets it, and resynchronize() uses it.

    /// How long the last round took to all-gather its statistics, after its all-reduce.
    double exchangeSeconds_ = 0;
    RoundWork currentRound_;
    bool isSentRoundOpen_ = false; ///< Whether the result of the sent round's all-reduce has yet to be applied.
    /// The round whose all-reduce was started last. The background thread writes to it until `allReduce_` is ready.
    RoundWork sentRound_;
    /// The sent round's report, from when its average is applied until the controller has seen it.
    std::optional<RoundReport> sentRoundReport_;
    /// It is the last member, so that its thread ends before anything that the thread uses is destroyed.
    std::future<RoundReport> allReduce_;
};

} // namespace paceline
