#pragma once

#include "core/engine/common/device.h"
#include "core/engine/pipeline/model_parallel_group.h"
#include "core/engine/step/optimizer.h"

namespace paceline {

/// One rank's copy of the model, or of its part, with all that it takes to train it on a batch.
class Replica {
public:
    struct Order {
        int64_t step = 0; ///< The run's, from 1.
        /// The samples, of all ranks, whose mean loss the step follows. Empty if they are this batch's alone.
        std::optional<int64_t> samples = {};
        bool measureDivergence = false;
        /// If set, it is called once the gradient is final, before the optimiser's step.
        std::function<void()> beforeUpdate = {};
    };

    Replica(const RankSpec& spec, Workload& workload, ModelParallelGroup& modelGroup, const RankServices& services);

    /// From now on, gradients are summed over this group in every step. The old buckets are left to the old group,
    /// which may still write to them.
    void regroup(Group gradients);
    /// Lets go of the group without taking new memory. No step may follow before regroup().
    void leaveGroup();

    /// For Order::beforeUpdate: all ranks take the gradient of the one at `donor`, if theirs differs. A rank without
    /// samples lacks a hook that loss() has registered in this step.
    void takeGradientOf(int donor, const Group& control);
    /// Gives these parameters room for a gradient and optimiser state, if they lack it.
    void track(const std::vector<size_t>& indices);
    [[nodiscard]] TrackedParameters& tracked() { return tracked_; }
    [[nodiscard]] const TrackedParameters& tracked() const { return tracked_; }

    /// Sets where training goes on, and with that where it ends.
    void startAt(StepLog::Progress progress);
    [[nodiscard]] int64_t lastStep() const { return lastStep_; }
    [[nodiscard]] double rateAt(int64_t step) const {
        return workload_.hasOptimizer() ? workload_.rateAt(step, scheduleAt(step)) : scheduleAt(step);
    }

    /// Queues the next batch's forward and backward passes and the optimiser's step.
    [[nodiscard]] TimedStep train(const Order& order);

    [[nodiscard]] Workload& workload() const { return workload_; }
    [[nodiscard]] const ModelParallelGroup& modelGroup() const { return modelGroup_; }
    /// Since this process began.
    [[nodiscard]] int64_t batchesTrained() const { return batchesTrained_; }
    [[nodiscard]] const RunLength& length() const { return length_; }
    [[nodiscard]] const GradientBuckets& gradients() const { return *buckets_; }
    [[nodiscard]] const Optimizer& optimizer() const { return optimizer_; }
    [[nodiscard]] StepLog& log() { return log_; }
    [[nodiscard]] Heartbeat& heartbeat() { return heartbeat_; }

private:
    class Tally;

    void trainPiece(Tally& tally, int64_t samples, bool last);
    /// Sums the gradients over the replicas, and over the stages that share a weight.
    void sumGradients(Tally& tally);
    void followLastStage(const Tensor& witnesses);
    void sumTiedGradients();
    void warnOfUnlikeFreezing(int64_t step);
    void runGradientHooks(uint64_t key);
    /// What Optimizer::Order takes as the gradient's squares.
    [[nodiscard]] Tensor squaresOfWhole() const;
    /// The step's loss where all ranks that take the step know the same one; else undefined.
    [[nodiscard]] Tensor commonLoss(const Tensor& own) const;
    /// As Optimizer::Order takes it.
    [[nodiscard]] double scheduleAt(int64_t step) const;
    /// Closes a phase on the timeline, and tells the pulse of the next.
    void passPhase(SpanKind ended, SpanKind next);

    const RankSpec& spec_;
    Workload& workload_;
    ModelParallelGroup& modelGroup_;
    Group group_;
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
    bool untrained_ = true;
    bool warnedOfFreezing_ = false;
    int64_t batchesTrained_ = 0;
    std::pair<int64_t, int64_t> withinStep_; ///< A step, and how many batches of it came before.
};

} // namespace paceline
