#pragma once

#include "core/engine/common/device.h"
#include "core/engine/pipeline/model_parallel_group.h"
#include "core/engine/step/optimizer.h"

namespace paceline {

/// What a rank knows of the length of a stream's epoch.
struct EpochLength {
    int64_t epoch = 0;
    int64_t samples = RunLength::endless; ///< It is `endless` until the epoch's end has been seen.
};

class StepAccumulator;

/// One rank's copy of the model, or its part of a model-parallel copy, with all that it takes to train it on a batch.
///
/// train() is the training step of every policy: forward and backward passes, the all-reduce of the gradients, the
/// workload's gradient hooks, and the optimiser. Under `sync` the gradient group has all replicas. Under Local SGD it
/// is this rank alone, and the policy averages the weights between steps.
class Replica {
public:
    /// What a policy asks of one step.
    struct StepRequest {
        int64_t step = 0; ///< The run's step, counted from 1.
        /// The number of samples on all ranks that the step's loss is a mean over. If it is empty, the mean is over
        /// this rank's batch alone.
        std::optional<int64_t> globalSamples = {};
        /// Whether to measure how far this rank's gradient is from the average.
        bool measureDivergence = false;
        /// The step of the next batch, if no pause is planned before it. A GPU rank then prepares that batch early.
        std::optional<int64_t> nextStep = {};
        /// A stream is read this far as the step loads its data, so that the time counts as loading.
        std::optional<Slice> upcoming = {};
        /// If it is set, it is called once the gradient is final, before the optimiser's step.
        std::function<void()> beforeUpdate = {};
    };

    /// It lowers `spec.fittingChunkSamples` when the device runs out of memory.
    Replica(RankSpec& spec, Workload& workload, ModelParallelGroup& modelGroup, const RankServices& services);

    /// Makes every later step all-reduce its gradients over `gradientGroup`. It allocates new buckets, because the old
    /// group may still write to the old ones.
    void regroup(Group gradientGroup);
    /// Drops the gradient group without allocating anything. No step may follow before regroup().
    void leaveGroup();

    /// Gives all ranks the gradient of the group rank `donor`, if their gradients differ. It is meant for
    /// StepRequest::beforeUpdate in a step where a rank has no samples, and so lacks any hook that loss() has
    /// registered.
    void adoptGradientFrom(int donor, const Group& controlGroup);
    /// Gives these parameters room for a gradient and optimiser state, if they lack it.
    void track(const std::vector<size_t>& indices);
    [[nodiscard]] TrackedParameters& tracked() { return tracked_; }
    [[nodiscard]] const TrackedParameters& tracked() const { return tracked_; }

    /// Sets the point from which training continues, and works out the run's last step from there. Throws a Failure if
    /// an epoch would have no samples.
    void startAt(StepLog::Progress progress);
    /// No step after this one is trained. A stream may end the run before.
    [[nodiscard]] int64_t lastStep() const { return lastStep_; }
    /// The step at which the run is expected to end, which the learning rate follows. It is 0 if that is unknown.
    [[nodiscard]] int64_t plannedSteps() const { return plannedSteps_; }
    [[nodiscard]] bool hasReachedEnd() const;
    /// Makes length() right for the `samples` that follow `from`, by reading a stream beyond them. It keeps the samples
    /// from the place `firstNeeded` on at hand. The result doesn't depend on how far this rank has read before, so all
    /// ranks plan alike.
    EpochLength readAhead(const Position& from, int64_t samples, int64_t firstNeeded);
    /// Returns the step that ends the stream's epoch if readAhead() has seen that, and else lastStep(). Throws a
    /// Failure if the epoch has no step after `from`.
    [[nodiscard]] int64_t lastStepOfStream(const Position& from) const;
    /// Whether a step ends the epoch depends on the batch after it, which drop_last may leave out.
    [[nodiscard]] int64_t readAheadMargin() const { return 2 * length_.globalBatch; }
    [[nodiscard]] double learningRateAt(int64_t step) const;

    /// Trains on the workload's next batch. A GPU may still be working on the step when this returns, so the result's
    /// values and times are filled in later, by StepLog::read(). Throws GroupBroken, or a Failure of the workload.
    [[nodiscard]] TimedStep train(const StepRequest& request);

    [[nodiscard]] Workload& workload() const { return workload_; }
    [[nodiscard]] const ModelParallelGroup& modelGroup() const { return modelGroup_; }
    /// The number of batches that have been trained since this process began.
    [[nodiscard]] int64_t batchesTrained() const { return batchesTrained_; }
    [[nodiscard]] const RunLength& length() const { return length_; }
    [[nodiscard]] const GradientBuckets& gradients() const { return *buckets_; }
    [[nodiscard]] const Optimizer& optimizer() const { return optimizer_; }
    [[nodiscard]] StepLog& log() { return log_; }
    [[nodiscard]] Heartbeat& heartbeat() { return heartbeat_; }

private:
    /// The part of startAt() for a stream, in replica_stream.cpp.
    void planStream(const Position& from);
    [[nodiscard]] std::unique_ptr<StepAccumulator> runBatch(const StepRequest& request, int64_t batchInStep,
                                                            int64_t samples);
    void shrinkChunks(const Message& outOfMemory, int64_t samples);
    void shrinkChunksByTokens(const Message& outOfMemory, const LengthChunks& failed);
    void retestSplitting(int64_t step, int64_t chunkSamples);
    void runChunks(StepAccumulator& accumulator, int64_t step, int64_t batchInStep, int64_t samples);
    void runChunkOnWholeModel(StepAccumulator& accumulator, int64_t samples, bool isLastChunk);
    void reduceGradients(StepAccumulator& accumulator, std::optional<int64_t> nextStep);
    void synchronizeStages(StepAccumulator& accumulator);
    void followLastStageFreezing(const Tensor& stageChecksums);
    void reduceTiedGradients();
    void warnIfFreezingDiffers(int64_t step);
    void runGradientHooks(int64_t step, int64_t batchInStep);
    [[nodiscard]] Tensor stepOptimizer(int64_t step, const Tensor& localLoss);
    [[nodiscard]] Tensor wholeSquaredNorm() const;
    [[nodiscard]] Tensor sharedLoss(const Tensor& localLoss) const;
    [[nodiscard]] double scheduleValueAt(int64_t step) const;
    void switchPhase(SpanKind ended, SpanKind next);

    RankSpec& spec_;
    Workload& workload_;
    ModelParallelGroup& modelGroup_;
    Group gradientGroup_;
    Heartbeat& heartbeat_;
    Recorder& recorder_;
    at::Device device_;
    RunLength length_;
    TrackedParameters tracked_;
    std::unique_ptr<GradientBuckets> buckets_;
    Optimizer optimizer_;
    std::unique_ptr<DeviceClock> clock_;
    StepLog log_;
    int64_t lastStep_ = 0;
    int64_t plannedSteps_ = 0;
    bool isBeforeFirstStep_ = true;
    bool hasWarnedOfFreezing_ = false;
    int64_t batchesTrained_ = 0;
    int64_t splitBatches_ = 0;    ///< How many batches have run since the chunks were made smaller.
    int64_t splitTestedStep_ = 0; ///< The last step in which a test showed that the chunks give the same result.
    // Under Local SGD, a rank may train several batches under one step number. Each needs random seeds of its own.
    int64_t latestStep_ = 0;
    int64_t batchesInLatestStep_ = 0;
};

} // namespace paceline
