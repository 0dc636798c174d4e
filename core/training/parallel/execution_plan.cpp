#include "core/training/parallel/execution_plan.h"

#include "core/training/parallel/lowering.h"
#include "core/training/parallel/plan_walk.h"
#include "core/training/parallel/task_order.h"

namespace paceline {
namespace {

OpKind opKindOfUnit(UnitKind kind, bool backward) {
    switch (kind) {
    case UnitKind::Compute:
        return OpKind::Compute;
    case UnitKind::CopyToGroup:
        return backward ? OpKind::AllReduce : OpKind::Local;
    case UnitKind::AllReduce:
        return backward ? OpKind::Local : OpKind::AllReduce;
    case UnitKind::AllGather:
        return backward ? OpKind::Local : OpKind::AllGather;
    case UnitKind::Scatter:
        return backward ? OpKind::AllGather : OpKind::Local;
    case UnitKind::Move:
        break; // Only a member that already has the value gets an op other than Send or Receive.
    }
    return OpKind::Local;
}

/// The ops of each stage's forward pass and backward pass. They are the same for every micro-batch, so they are worked
/// out once, for micro-batch 0.
class StagePassOps {
public:
    /// An op, and the member that runs it.
    struct Entry {
        int member = 0;
        Op op = {};
    };

    explicit StagePassOps(const ExecutionPlan& plan)
        : plan_(plan), forward_(plan.placement.stages.size()), backward_(plan.placement.stages.size()) {
        addForwardPasses();
        addBackwardPasses();
    }

    [[nodiscard]] const std::vector<Entry>& entriesFor(const Task& task) const {
        const auto stage = static_cast<size_t>(task.stage);
        return task.backward ? backward_[stage] : forward_[stage];
    }

    /// Returns how many ops each member has for one micro-batch.
    [[nodiscard]] std::vector<int64_t> countByMember() const {
        std::vector<int64_t> counts(static_cast<size_t>(plan_.spec.ranksPerReplica()));
        for (size_t stage = 0; stage < forward_.size(); ++stage) {
            for (const Entry& entry : forward_[stage]) {
                ++counts[static_cast<size_t>(entry.member)];
            }
            for (const Entry& entry : backward_[stage]) {
                ++counts[static_cast<size_t>(entry.member)];
            }
        }
        return counts;
    }

private:
    /// Returns the index of the unit that produces the value which a Move carries.
    [[nodiscard]] size_t sourceOfMove(const Unit& move) const {
        return static_cast<size_t>(plan_.value(move.inputs[0]).producer);
    }

    /// A Move belongs to the pass that produces its value. A value thus leaves as soon as it exists, even if it is for
    /// a stage far ahead.
    void addForwardPasses() {
        std::vector<std::vector<size_t>> movesBySource(plan_.units.size());
        for (size_t index = 0; index < plan_.units.size(); ++index) {
            if (plan_.units[index].kind == UnitKind::Move) {
                movesBySource[sourceOfMove(plan_.units[index])].push_back(index);
            }
        }
        for (size_t index = 0; index < plan_.units.size(); ++index) {
            const Unit& unit = plan_.units[index];
            if (unit.kind == UnitKind::Move) {
                continue;
            }
            std::vector<Entry>& pass = forward_[static_cast<size_t>(unit.stage)];
            addUnit(pass, index, false);
            for (const size_t move : movesBySource[index]) {
                addUnit(pass, move, false);
            }
        }
    }

    /// A backward pass runs the units in reverse, and leaves out those that no gradient reaches.
    void addBackwardPasses() {
        const auto hasGradient = [this](int value) { return plan_.value(value).hasGradient; };
        for (size_t count = plan_.units.size(); count > 0; --count) {
            const size_t index = count - 1;
            const Unit& unit = plan_.units[index];
            if (unit.computesLoss() || std::ranges::any_of(unit.outputs, hasGradient)) {
                addUnit(backward_[static_cast<size_t>(unit.stage)], index, true);
            }
        }
    }

    void addUnit(std::vector<Entry>& pass, size_t index, bool backward) const {
        const Unit& unit = plan_.units[index];
        const auto addOp = [&](int member, OpKind kind, int peer) {
            const Op op{.kind = kind, .backward = backward, .unit = static_cast<int>(index), .peer = peer};
            pass.push_back({.member = member, .op = op});
        };
        // Only a Move has two different groups.
        int sourceGroup = unit.kind == UnitKind::Move ? plan_.units[sourceOfMove(unit)].group : unit.group;
        int targetGroup = unit.group;
        if (backward) {
            std::swap(sourceGroup, targetGroup);
        }
        const Members& senders = plan_.group(sourceGroup);
        const Members& targets = plan_.group(targetGroup);
        for (size_t place = 0; place < targets.size(); ++place) {
            const int member = targets[place];
            const bool hasValue = sourceGroup == targetGroup || plan_.indexInGroup(sourceGroup, member) >= 0;
            if (hasValue) {
                addOp(member, opKindOfUnit(unit.kind, backward), unit.group);
            } else {
                // Every sender has the whole value, so they take turns.
                const int sender = senders[place % senders.size()];
                addOp(sender, OpKind::Send, member);
                addOp(member, OpKind::Receive, sender);
            }
        }
    }

    const ExecutionPlan& plan_;
    std::vector<std::vector<Entry>> forward_;  ///< By stage.
    std::vector<std::vector<Entry>> backward_; ///< By stage.
};

/// Fills in `plan.ops`. All ops are put into one global order, in which both ends of a communication stand side by
/// side, and each member's list is its own part of that order. The earliest unfinished op can then always run, so the
/// lists cannot deadlock.
void listMemberOps(ExecutionPlan& plan) {
    const StagePassOps passes(plan);
    const int64_t microBatches = plan.spec.microBatches;
    const std::vector<int64_t> opsPerMicroBatch = passes.countByMember();
    int64_t totalOps = 0;
    for (const int64_t count : opsPerMicroBatch) {
        totalOps += count * microBatches;
    }
    if (totalOps > maxPlanOps || microBatches > maxMicroBatches) {
        throw PlanFailure("pipeline_config.num_micro_batches",
                          message("plan_too_large", "A plan may have %1 micro-batches and %2 operations; this has %3 "
                                                    "and %4. Use fewer micro-batches, and training.grad_accumulation.")
                              .arg(maxMicroBatches)
                              .arg(maxPlanOps)
                              .arg(microBatches)
                              .arg(totalOps));
    }
    plan.ops.resize(opsPerMicroBatch.size());
    for (size_t member = 0; member < plan.ops.size(); ++member) {
        plan.ops[member].reserve(static_cast<size_t>(opsPerMicroBatch[member] * microBatches));
    }
    for (const Task& task : orderTasks(plan.placement, plan.spec.schedule, static_cast<int>(microBatches))) {
        for (const StagePassOps::Entry& entry : passes.entriesFor(task)) {
            Op op = entry.op;
            op.microBatch = static_cast<uint16_t>(task.microBatch);
            plan.ops[static_cast<size_t>(entry.member)].push_back(op);
        }
    }
}

} // namespace

int ExecutionPlan::indexInGroup(int groupIndex, int member) const {
    const Members& members = group(groupIndex);
    const auto found = std::ranges::lower_bound(members, member);
    return found != members.end() && *found == member ? static_cast<int>(found - members.begin()) : -1;
}

const std::vector<int>& ExecutionPlan::reads(const Op& op) const {
    static const std::vector<int> none;
    if (op.kind == OpKind::Receive) {
        return none;
    }
    return op.backward ? unitOf(op).outputs : unitOf(op).inputs;
}

const std::vector<int>& ExecutionPlan::writes(const Op& op) const {
    static const std::vector<int> none;
    if (op.kind == OpKind::Send) {
        return none;
    }
    return op.backward ? unitOf(op).inputs : unitOf(op).outputs;
}

const PlanValue& ExecutionPlan::payloadOf(const Op& op) const {
    return value(op.backward ? unitOf(op).outputs.front() : unitOf(op).inputs.front());
}

std::vector<std::vector<int>> ExecutionPlan::levels() const {
    std::vector<std::vector<int>> nodesByLevel;
    std::vector<size_t> levelOfNode(model.nodes.size());
    for (size_t node = 0; node < model.nodes.size(); ++node) {
        size_t level = 0;
        for (const int input : model.nodes[node].inputs) {
            if (input >= 0) {
                level = std::max(level, levelOfNode[static_cast<size_t>(input)] + 1);
            }
        }
        levelOfNode[node] = level;
        nodesByLevel.resize(std::max(nodesByLevel.size(), level + 1));
        nodesByLevel[level].push_back(static_cast<int>(node));
    }
    return nodesByLevel;
}

ExecutionPlan makePlan(ModelOutline model, ParallelSpec spec, const ReplicaProfile& profiles) {
    ExecutionPlan plan;
    plan.model = std::move(model);
    plan.spec = std::move(spec);
    plan.placement = placeLayers(plan.model, plan.spec, profiles);
    lowerLayers(plan);
    listMemberOps(plan);
    verifyPlan(plan);
    return plan;
}

} // namespace paceline
