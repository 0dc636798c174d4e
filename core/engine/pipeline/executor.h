#pragma once

#include "core/engine/collectives/point_to_point_queue.h"
#include "core/engine/common/partitionable.h"
#include "core/engine/common/rank_spec.h"

namespace paceline {

/// The gradient that a backward pass starts with, as in `loss.backward(gradient)`.
struct LossGradient {
    Tensor value = {};
    /// The batch's weight is zero, so the gradients that come from its loss count as zeros.
    bool hasZeroWeight = false;
    /// A Boolean on the GPU, defined if only the GPU knows whether the batch's weight is zero.
    Tensor hasWeightOnDevice = {};
};

/// Receives the losses and timings of an Executor. Training and validation each have an implementation.
class ExecutionObserver {
public:
    virtual ~ExecutionObserver() = default;

    virtual void onPhaseBegin(SpanKind phase) = 0;
    virtual void onPhaseEnd(SpanKind /*phase*/, SpanTag /*tag*/) {}
    virtual void onSendFinished(double /*startSeconds*/, double /*endSeconds*/, SpanTag /*tag*/) {}
    /// Receives a micro-batch's loss, and returns the gradient to start its backward pass with. Tensor-parallel ranks
    /// all compute the same loss. `counts` is true on only one, so the loss is recorded once.
    virtual LossGradient onLoss(const ForwardResult& result, int64_t samples, bool counts) = 0;
    /// Must call `runBackward`. An implementation can collect the parameters' gradients around that call.
    virtual void wrapBackward(const std::function<void()>& runBackward, bool /*hasZeroWeight*/) { runBackward(); }
};

/// Runs one member's share of pipeline and tensor parallelism, by going through the member's list of ops in the
/// ExecutionPlan. The plan has made every decision, including the pipeline schedule.
///
/// The autograd graph is cut at every exchange between ranks: each unit of computation starts from detached inputs, and
/// has a backward pass of its own. So autograd never communicates, and the list alone orders all communication. If a
/// peer is lost, execute() throws GroupBroken, and the executor must not be used again.
class Executor {
public:
    /// `groups` has the plan's groups by number, of which only those with this member are used. `replicaRanks` has each
    /// member's rank. All arguments must outlive the executor.
    Executor(const RankSpec& spec, const ExecutionPlan& plan, int member, Partitionable& model,
             PointToPointQueue& transferQueue, const std::vector<Group>& groups, const std::vector<int>& replicaRanks);

    /// Cuts an accumulation chunk into micro-batches, and runs them through the plan.
    ///
    /// Validation skips all backward ops, and a chunk with too few samples skips the last micro-batches. Every
    /// member skips the same, so the remaining sends and receives still match.
    void execute(const Pass& chunk, ExecutionObserver& observer);

private:
    /// A tensor that an op has produced, or a receive that is going to deliver one.
    struct Term {
        Tensor tensor = {};
        PointToPointQueue::Handle receive = {};
    };
    /// An activation or its gradient, for one micro-batch, until its last reader has run. An activation has one term. A
    /// gradient is the sum of one term from each unit that has read the activation.
    struct Slot {
        std::vector<Term> terms;
        int readsLeft = 0;
    };
    /// What a unit keeps from its forward pass for its backward pass.
    struct SavedForward {
        std::vector<Tensor> inputs; ///< An input that needs no gradient is undefined.
        std::vector<Tensor> outputs;
        LossGradient lossGradient; ///< It is set only if the unit computes the loss.
    };
    struct PendingSend {
        PointToPointQueue::Handle transfer;
        SpanTag tag;
    };
    using ValueKey = std::pair<int, bool>;      ///< A value's number, and whether its gradient is meant.
    using SlotKey = std::tuple<int, int, bool>; ///< A micro-batch, and then the two parts of a ValueKey.
    using UnitKey = std::pair<int, int>;        ///< A micro-batch and a unit's number.

    void runOp(const Op& op);
    void runForward(const Op& op, std::vector<Tensor> inputs);
    void runLayerOps(const Op& op, std::map<int, Tensor>& values, SavedForward& saved);
    void runBackward(const Op& op, const std::vector<Tensor>& outputGradients);
    void runExchange(const Op& op, const Tensor& input);
    void checkShape(const Op& op, const Tensor& input) const;
    [[nodiscard]] Tensor readSlot(const Op& op, int value);
    [[nodiscard]] Tensor awaitReceive(const Op& op, const PointToPointQueue::Handle& receive);
    void writeSlot(const Op& op, int value, Term term);
    [[nodiscard]] Shape payloadShape(const Op& op) const;
    [[nodiscard]] SpanTag spanTagOf(const Op& op) const;

    const RankSpec& spec_;
    const ExecutionPlan& plan_;
    int member_;
    Partitionable& model_;
    PointToPointQueue& transferQueue_;
    const std::vector<Group>& groups_;
    const std::vector<int>& replicaRanks_;
    at::Device device_;
    std::map<ValueKey, int> readerCounts_; ///< How often this member's ops read each value in one micro-batch.

    // The state of the current execute().
    ExecutionObserver* observer_ = nullptr;
    std::vector<Pass> microBatches_;
    std::map<SlotKey, Slot> slots_;
    std::map<UnitKey, SavedForward> savedForwards_;
    std::vector<PendingSend> pendingSends_;
};

} // namespace paceline
