#include "core/training/parallel/execution_plan.h"

#include "core/training/parallel/lowering.h"
#include "core/training/parallel/plan_walk.h"
#include "core/training/parallel/task_order.h"

#include <ranges>

namespace paceline {
namespace {

/// What each task adds to the members' lists, whatever its micro-batch.
class TaskOps {
public:
    using Entries = std::vector<std::pair<int, Op>>;

    explicit TaskOps(const ExecutionPlan& plan) : plan_(plan), entries_(2 * plan.placement.stages.size()) {
        std::vector<std::vector<int>> movesFrom(plan.units.size());
        const auto numbers = std::views::iota(0, static_cast<int>(plan.units.size()));
        for (const int number : numbers) {
            if (unit(number).kind == UnitKind::Move) {
                movesFrom[static_cast<size_t>(plan.value(unit(number).inputs[0]).producer)].push_back(number);
            }
        }
        // A value leaves as soon as it is there, even for a stage far ahead.
        for (const int number : numbers) {
            if (unit(number).kind != UnitKind::Move) {
                add(of({unit(number).stage, 0, false}), number, false);
                for (const int move : movesFrom[static_cast<size_t>(number)]) {
                    add(of({unit(number).stage, 0, false}), move, false);
                }
            }
        }
        for (const int number : std::views::reverse(numbers)) {
            const auto hasGradient = [&](int value) { return plan.value(value).hasGradient; };
            if (unit(number).scores() || std::ranges::any_of(unit(number).outputs, hasGradient)) {
                add(of({unit(number).stage, 0, true}), number, true);
            }
        }
    }

    Entries& of(const Task& task) { return entries_[static_cast<size_t>(task.stage) * 2 + (task.backward ? 1 : 0)]; }

    /// By member, for one micro-batch.
    [[nodiscard]] std::vector<int64_t> counts() const {
        std::vector<int64_t> counts(static_cast<size_t>(plan_.spec.ranksPerReplica()));
        for (const auto& [member, op] : std::views::join(entries_)) {
            ++counts[static_cast<size_t>(member)];
        }
        return counts;
    }

private:
    [[nodiscard]] const Unit& unit(int number) const { return plan_.units[static_cast<size_t>(number)]; }

    static OpKind kindOf(UnitKind kind, bool backward) {
        if (kind == (backward ? UnitKind::Share : UnitKind::Sum)) {
            return OpKind::AllReduce;
        }
        if (kind == (backward ? UnitKind::Slice : UnitKind::Gather)) {
            return OpKind::AllGather;
        }
        return kind == UnitKind::Compute ? OpKind::Compute : OpKind::Local;
    }

    void add(Entries& entries, int number, bool backward) const {
        const Unit& own = unit(number);
        int from = own.kind == UnitKind::Move ? unit(plan_.value(own.inputs[0]).producer).group : own.group;
        int to = own.group;
        if (backward) {
            std::swap(from, to);
        }
        const Members& senders = plan_.group(from);
        size_t place = 0;
        for (const int member : plan_.group(to)) {
            const int sender = senders[place++ % senders.size()];
            if (from == to || plan_.placeIn(from, member) >= 0) {
                entries.emplace_back(member, Op{kindOf(own.kind, backward), backward, 0, number, own.group});
            } else {
                entries.emplace_back(sender, Op{OpKind::Send, backward, 0, number, member});
                entries.emplace_back(member, Op{OpKind::Receive, backward, 0, number, sender});
            }
        }
    }

    const ExecutionPlan& plan_;
    std::vector<Entries> entries_;
};

/// Every member's list is a part of one order, in which both ends of an exchange stand side by side.
void listOps(ExecutionPlan& plan) {
    TaskOps tasks(plan);
    const int64_t microBatches = plan.spec.microBatches;
    int64_t total = 0;
    std::ranges::for_each(tasks.counts(), [&](int64_t count) { total += count * microBatches; });
    if (total > mostPlanOps || microBatches > mostMicroBatches) {
        throw PlanFailure("pipeline_config.num_micro_batches",
                          message("plan_too_large", "A plan may have %1 micro-batches and %2 operations; this has %3 "
                                                    "and %4. Use fewer micro-batches, and training.grad_accumulation.")
                              .arg(mostMicroBatches)
                              .arg(mostPlanOps)
                              .arg(microBatches)
                              .arg(total));
    }
    for (const int64_t count : tasks.counts()) {
        plan.ops.emplace_back().reserve(static_cast<size_t>(count * microBatches));
    }
    for (const Task& task : orderTasks(plan.placement, plan.spec.schedule, static_cast<int>(microBatches))) {
        for (const auto& [member, op] : tasks.of(task)) {
            plan.ops[static_cast<size_t>(member)].emplace_back(op).micro = static_cast<uint16_t>(task.micro);
        }
    }
}

} // namespace

int ExecutionPlan::placeIn(int number, int member) const {
    const Members& members = group(number);
    const auto found = std::ranges::lower_bound(members, member);
    return found != members.end() && *found == member ? static_cast<int>(found - members.begin()) : -1;
}

const std::vector<int>& ExecutionPlan::reads(const Op& op) const {
    static const std::vector<int> none;
    return op.kind == OpKind::Receive ? none : op.backward ? unitOf(op).outputs : unitOf(op).inputs;
}

const std::vector<int>& ExecutionPlan::writes(const Op& op) const {
    static const std::vector<int> none;
    return op.kind == OpKind::Send ? none : op.backward ? unitOf(op).inputs : unitOf(op).outputs;
}

const PlanValue& ExecutionPlan::carried(const Op& op) const {
    return value(op.backward ? unitOf(op).outputs.front() : unitOf(op).inputs.front());
}

std::vector<std::vector<int>> ExecutionPlan::levels() const {
    std::vector<std::vector<int>> levels;
    std::vector<size_t> levelOf;
    for (const PlanNode& node : model.nodes) {
        size_t level = 0;
        for (const int input : node.inputs) {
            level = input < 0 ? level : std::max(level, levelOf[static_cast<size_t>(input)] + 1);
        }
        levels.resize(std::max(levels.size(), level + 1));
        levels[level].push_back(static_cast<int>(levelOf.size()));
        levelOf.push_back(level);
    }
    return levels;
}

ExecutionPlan makePlan(ModelOutline model, ParallelSpec spec, const ReplicaProfile& modelGroup) {
    ExecutionPlan plan;
    plan.model = std::move(model);
    plan.spec = std::move(spec);
    plan.placement = placeLayers(plan.model, plan.spec, modelGroup);
    lowerLayers(plan);
    listOps(plan);
    provePlan(plan);
    return plan;
}

} // namespace paceline
