#pragma once

#include "core/engine/averaging/policy.h"
#include "core/engine/step/buffer_backup.h"
#include "core/recording/step_reporter.h"

namespace paceline {

/// The `sync` policy: synchronous data parallelism, like DistributedDataParallel.
///
/// The ranks split each global batch, by fixed shares or by their measured speeds, and all-reduce their gradients
/// during the backward pass. All then take the same optimiser step, so the result is that of one process training on
/// the global batch.
///
/// If an all-reduce fails, the optimiser hasn't stepped yet. halt() restores the buffers that the forward pass has
/// changed, and the next generation trains that step again.
class SyncPolicy : public Policy {
public:
    SyncPolicy(const RankSpec& spec, Replica& replica, const Group& tensorGroup, const Group& controlGroup);

    bool trainUntil(int64_t lastStep, const std::function<bool()>& wantsStop) override;
    std::vector<TimedStep> halt() override;
    [[nodiscard]] int64_t agreedSamples() const override { return replica_.log().progress().position.samples; }
    std::optional<Position> rollBackToAgreedWeights() override;
    void regroup(const std::vector<int>& previousGroupRanks) override;
    void resynchronize(int donor, bool wasBehind) override;
    [[nodiscard]] std::vector<double> shares() const override { return balance_.ratios; }
    [[nodiscard]] int64_t localBatchSize() const override;
    [[nodiscard]] NamedTensors sharedState() const override;
    void restoreSharedState(const NamedTensors& state) override;
    [[nodiscard]] NamedTensors localState() const override { return replica_.gradients().state(); }

private:
    /// Agrees with the other ranks on how far to read a stream ahead, from `position` on.
    void planReadingAhead(const Position& position);
    /// Reads a stream ahead of `position`. Returns the last step that may be trained before the next pause.
    [[nodiscard]] int64_t readAhead(const Position& position);
    /// How far a comparison of the ranks' streams reaches, if it follows this many steps.
    [[nodiscard]] int64_t samplesPerComparison(int64_t stepsDone) const;
    /// Updates the shares from each rank's seconds and TimedStep::work in one report interval.
    void rebalance(const std::vector<double>& seconds, const std::vector<double>& work);
    /// Makes the workload prefetch this rank's part of each global batch from `position` on, by the present shares.
    void prefetchFrom(Position position);
    /// Prepares the step that follows `position`. A pause follows `lastStep`.
    [[nodiscard]] Replica::StepRequest prepareStep(const Position& position, int64_t lastStep) const;
    /// Whether the optimiser is known to have met a value that isn't finite. All ranks give the same answer.
    [[nodiscard]] bool hasSeenNonFiniteStep() const;
    /// The fewest samples that a rank gets of a global batch, unless it gets none.
    [[nodiscard]] int64_t minLocalBatch() const {
        const bool samplesAreBatches = spec_.validationBatch.has_value();
        return samplesAreBatches ? 1 : smallestBatch(spec_.length.globalBatch, std::ssize(balance_.ratios));
    }

    const RankSpec& spec_;
    Replica& replica_;
    const Group& tensorGroup_;
    const Group& controlGroup_;
    bool sharesFollowSpeed_;
    Balance balance_;
    std::vector<double> prefetchRatios_; ///< The shares by which the prefetched batches have been split.
    int64_t prefetchEpochSamples_ = 0;   ///< The length of an epoch that they have been planned for.
    int64_t prefetchedSamples_ = 0;      ///< Those of the next global batch, and of those that any rank loads ahead.
    int64_t stepsPerComparison_ = 1;
    int64_t comparedUntil_ = 0; ///< At this place in a stream's epoch, the ranks next compare where it ends.
    StepReporter reporter_;
    BufferBackup bufferBackup_;
    Position startPosition_; ///< Where trainUntil() last began.
    bool isInStep_ = false;  ///< It stays true if a step throws.
};

} // namespace paceline
