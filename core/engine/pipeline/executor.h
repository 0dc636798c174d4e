#pragma once

#include "core/engine/collectives/point_to_point_queue.h"
#include "core/engine/common/partitionable.h"
#include "core/engine/common/rank_spec.h"

namespace paceline {

/// Is told what the executor does, and takes the losses.
class ExecutionObserver {
public:
    /// What to start a backward pass with. The gradients of a `weightless` micro-batch count as zeros.
    struct Seed {
        Tensor value;
        bool weightless = false;
        Tensor hasWeight = {}; ///< Defined where only the device knows that.
    };

    virtual ~ExecutionObserver() = default;
    virtual void begin(SpanKind phase) = 0;
    virtual void end(SpanKind /*phase*/, SpanTag /*tag*/) {}
    virtual void sent(double /*start*/, double /*end*/, SpanTag /*tag*/) {}
    /// Of the ranks that compute a loss together, it `counts` on one.
    virtual Seed scored(const Scored& scored, int64_t samples, bool counts) = 0;
    virtual void backward(const std::function<void()>& pass, bool /*weightless*/) { pass(); }
};

/// Runs one member's list of a plan. It decides nothing.
class Executor {
public:
    /// `groups` are the plan's, as far as the member is in them; `ranks` are the team's. All must outlive it.
    Executor(const RankSpec& spec, const ExecutionPlan& plan, int member, Partitionable& model,
             PointToPointQueue& transferQueue, const std::vector<Group>& groups, const std::vector<int>& ranks);

    /// Takes `piece` through the plan in micro-batches. An evaluation leaves out all that goes backward, and a piece
    /// with too few samples the last micro-batches: every member does, so what remains is still in one order.
    void execute(const Pass& piece, ExecutionObserver& observer);

private:
    /// A value or a gradient, of one micro-batch. A gradient is the sum of what its readers gave.
    struct Slot {
        std::vector<std::pair<Tensor, PointToPointQueue::Ticket>> terms;
        int readsLeft = 0;
    };
    /// What a unit keeps of a forward pass for the backward pass.
    struct Tape {
        std::vector<Tensor> inputs;
        std::vector<Tensor> outputs;
        ExecutionObserver::Seed seed;
    };
    using Key = std::tuple<int, int, bool>; ///< A micro-batch, a value or a unit, and whether it goes backward.

    void perform(const Op& op);
    void forward(const Op& op, std::vector<Tensor> inputs);
    void backward(const Op& op, const std::vector<Tensor>& gradients);
    void exchange(const Op& op, const Tensor& values);
    [[nodiscard]] Tensor read(const Op& op, int value);
    void write(const Op& op, int value, Tensor tensor, PointToPointQueue::Ticket ticket = {});
    [[nodiscard]] Shape shapeOf(const Op& op) const;
    [[nodiscard]] SpanTag tagOf(const Op& op) const;

    const RankSpec& spec_;
    const ExecutionPlan& plan_;
    int member_;
    Partitionable& model_;
    PointToPointQueue& transferQueue_;
    const std::vector<Group>& groups_;
    const std::vector<int>& ranks_;
    at::Device device_;
    std::map<std::pair<int, bool>, int> readers_; ///< Of each value and gradient, on this member.

    ExecutionObserver* observer_ = nullptr;
    std::vector<Pass> passes_;
    std::map<Key, Slot> slots_;
    std::map<Key, Tape> tapes_;
    std::vector<std::pair<PointToPointQueue::Ticket, SpanTag>> sends_;
};

} // namespace paceline
