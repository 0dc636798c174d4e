#pragma once

#include "core/engine/common/workload.h"
#include "core/training/parallel/execution_plan.h"

namespace paceline {

/// One number from two, the same on every machine.
inline uint64_t mixedKey(uint64_t key, int64_t more) {
    key = (key ^ (key >> 31U) ^ static_cast<uint64_t>(more)) * 0xbf58476d1ce4e5b9ULL + 0x9e3779b97f4a7c15ULL;
    return (key ^ (key >> 29U)) * 0x94d049bb133111ebULL;
}

/// A micro-batch on its way through the model.
struct Pass {
    enum class Purpose : uint8_t { Training, Evaluation, Survey };

    Purpose purpose = Purpose::Training;
    int64_t first = 0; ///< In the batch that was taken; for an evaluation, in the validation set.
    int64_t samples = 0;
    uint64_t key = 0; ///< For all that is random, and must be alike on the ranks that run the same piece.

    [[nodiscard]] bool isTraining() const { return purpose != Purpose::Evaluation; }
};

/// A workload whose model runs a piece at a time, so that a rank need hold only some of it.
class Partitionable {
public:
    virtual ~Partitionable() = default;

    /// A survey's passes then have this many `samples`. Throws a Failure if the model can't be divided.
    [[nodiscard]] virtual ModelOutline outline(int64_t samples) = 0;
    /// Has a node's whole tensors on the device for a survey, in place of the one before; -1 for none.
    virtual void lend(int node) = 0;
    /// Takes the member's tensors, with the values that one process would start from. `plan` must outlive it.
    virtual void keep(const ExecutionPlan& plan, int member) = 0;

    /// Comes before this member's first piece of each pass.
    virtual void beginPass(const Pass& /*pass*/) {}
    /// Any piece but the loss. A rank's passes reach the input, and the loss, in their order.
    [[nodiscard]] virtual Tensor run(const LayerOp& piece, const std::vector<Tensor>& inputs, const Pass& pass) = 0;
    /// In an evaluation, only the metrics and the weight count.
    [[nodiscard]] virtual Scored score(const Tensor& output, const Pass& pass) = 0;
    virtual void runBackward(const std::vector<Tensor>& outputs, const std::vector<Tensor>& gradients) {
        torch::autograd::backward(outputs, gradients);
    }
    /// Where every stage runs the workload's own code: what this member saw of the step. The members sum these, and
    /// each hands the sums to checkWitnesses(), which throws a Failure if they disagree. Such a workload is dynamic.
    [[nodiscard]] virtual Tensor takeWitness() { return {}; }
    virtual void checkWitnesses(const Tensor& /*sums*/) {}
    virtual void setEvaluating(bool /*evaluating*/) {}
    /// Makes one of the pickles of the members' saveExtras().
    [[nodiscard]] virtual std::string joinExtras(const std::vector<std::string>& /*members*/) { return {}; }
};

/// Stands in where a part has nothing to train, so that averaging and the optimiser need no special case.
inline Parameter noParameter(at::Device device) {
    return {"", at::zeros({0}, at::TensorOptions(at::kFloat).device(device)).requires_grad_()};
}

} // namespace paceline
