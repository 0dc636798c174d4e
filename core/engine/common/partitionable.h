#pragma once

// The interface through which pipeline and tensor parallelism run a part of a workload's model.

#include "core/engine/common/workload.h"
#include "core/training/parallel/execution_plan.h"

namespace paceline {

/// Derives a new random seed from a seed and a number. The result is the same on every machine.
/// The constants are those of SplitMix64.
inline uint64_t mixSeed(uint64_t seed, int64_t number) {
    const uint64_t mixed =
        (seed ^ (seed >> 31U) ^ static_cast<uint64_t>(number)) * 0xbf58476d1ce4e5b9ULL + 0x9e3779b97f4a7c15ULL;
    return (mixed ^ (mixed >> 29U)) * 0x94d049bb133111ebULL;
}

/// One micro-batch's forward pass through the model.
struct Pass {
    /// Python gets a purpose as its number, so the order matters.
    enum class Purpose : uint8_t { Training, Validation, Profiling };

    Purpose purpose = Purpose::Training;
    /// The index of its first sample: in the current batch, or in the validation split if the pass validates.
    int64_t first = 0;
    int64_t samples = 0;
    /// The seed of all random draws, such as dropout's. Ranks that run the same layer op must draw alike.
    uint64_t key = 0;

    /// Whether the model runs in training mode, which it also does while it is profiled.
    [[nodiscard]] bool isTraining() const { return purpose != Purpose::Validation; }
};

/// A workload whose model can run one layer op at a time, so that a rank needs to hold only a part of it.
///
/// A "member" is a rank's index within its model-parallel group, and a "node" is a layer's index in the outline.
class Partitionable {
public:
    virtual ~Partitionable() = default;

    /// Describes the model's layers for the planner. The profiling passes that follow have this many `samples`.
    /// Throws a Failure if the model can't be partitioned.
    [[nodiscard]] virtual ModelOutline outline(int64_t samples) = 0;
    /// Puts a node's unsharded tensors on the device, and frees those of the node before. With -1 it only frees.
    virtual void loadLayerForProfiling(int node) = 0;
    /// Creates the tensors that `plan` gives to `member`, with the values that a single process would start from.
    /// `plan` must outlive the workload.
    virtual void loadModelPart(const ExecutionPlan& plan, int member) = 0;

    /// Is called before this member's first layer op of each pass.
    virtual void beginPass(const Pass& /*pass*/) {}
    /// Runs any layer op but the loss. A rank's passes reach the input in their order, and the loss too.
    [[nodiscard]] virtual Tensor run(const LayerOp& op, const std::vector<Tensor>& inputs, const Pass& pass) = 0;
    /// Computes the loss from the model's output. Validation uses only the result's metrics and weight.
    [[nodiscard]] virtual ForwardResult computeLoss(const Tensor& output, const Pass& pass) = 0;
    virtual void runBackward(const std::vector<Tensor>& outputs, const std::vector<Tensor>& gradients) {
        torch::autograd::backward(outputs, gradients);
    }

    /// Under a Python workload every pipeline stage runs the user's loss(), and all must see the same inputs and the
    /// same frozen parameters. This returns a summary of what this member saw in the step. The members all-reduce
    /// their summaries, and each gives the sum to verifyStageChecksums(). Only a Python workload has one.
    [[nodiscard]] virtual Tensor takeStageChecksums() { return {}; }
    /// Throws a Failure if the stages disagree.
    virtual void verifyStageChecksums(const Tensor& /*sums*/) {}

    /// Switches between `model.eval()` and `model.train()`.
    virtual void setEvaluating(bool /*evaluating*/) {}
    /// Merges the pickles that saveExtraState() gave on each member into one pickle for the replica.
    [[nodiscard]] virtual std::string mergeExtraState(const std::vector<std::string>& /*pickles*/) { return {}; }
};

/// A trainable parameter without any values. It stands in where a rank's part of the model has nothing to train, so
/// that averaging and the optimiser need no special case.
inline Parameter emptyParameter(at::Device device) {
    return {"", at::zeros({0}, at::TensorOptions(at::kFloat).device(device)).requires_grad_()};
}

} // namespace paceline
