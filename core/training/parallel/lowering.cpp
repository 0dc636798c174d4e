#include "core/training/parallel/lowering.h"

#include "core/training/parallel/layer_splits.h"

namespace paceline {
namespace {

class Lowering {
public:
    explicit Lowering(ExecutionPlan& plan)
        : plan_(plan), chosen_(chooseSplits(plan)), reached_(plan.model.nodes.size()) {
        plan.splits = chosen_.splits;
        reached_.back() = true;
        for (size_t node = reached_.size(); node-- > 0;) {
            reached_[node] = reached_[node] && plan.model.nodes[node].hasGradient;
            for (const int input : node > 0 && reached_[node] ? plan.model.nodes[node].inputs : std::vector<int>()) {
                reached_[static_cast<size_t>(input)] = true;
            }
        }
    }

    void run() {
        for (; node_ < plan_.model.nodes.size(); ++node_) {
            const Placement& placement = plan_.placement;
            const std::pair place(placement.stageOf[node_], groupOf(placement.holders[node_]));
            if (std::exchange(place_, place) != place) {
                moved_.clear();
                isOpen_ = false;
                bringInputs();
            }
            std::vector<int> inputs;
            for (const int input : node().inputs) {
                inputs.push_back(input < 0 ? compute(Part::Input, {}, plan_.model.inputShape, 0) : here(input));
            }
            results_.push_back(lower(inputs));
            hold();
        }
        --node_;
        compute(Part::Loss, {results_.back()}, {}, 0);
    }

private:
    [[nodiscard]] const PlanNode& node() const { return plan_.model.nodes[node_]; }
    [[nodiscard]] int64_t parts() const { return std::ssize(plan_.group(place_.second)); }
    [[nodiscard]] Shape cut(Shape shape) const {
        shape.back() /= parts();
        return shape;
    }

    int groupOf(const Members& members) {
        const auto [found, added] = groups_.try_emplace(members, static_cast<int>(groups_.size()));
        if (added) {
            plan_.groups.push_back(members);
        }
        return found->second;
    }

    /// All that the nodes of this place take from earlier places, so that their computing isn't cut up by it.
    void bringInputs() {
        const Placement& placement = plan_.placement;
        for (size_t next = node_; next < placement.stageOf.size() && placement.stageOf[next] == place_.first &&
                                  placement.holders[next] == placement.holders[node_];
             ++next) {
            for (const int input : plan_.model.nodes[next].inputs) {
                if (input >= 0 && std::cmp_less(input, node_) && !moved_.contains(input)) {
                    const int value = results_[static_cast<size_t>(input)];
                    moved_[input] = exchange(UnitKind::Move, value, plan_.value(value).shape);
                }
            }
        }
    }

    [[nodiscard]] int here(int input) const {
        return moved_.contains(input) ? moved_.at(input) : results_[static_cast<size_t>(input)];
    }

    void read(int value) {
        const auto addOnce = [value](std::vector<int>& values) {
            if (std::ranges::find(values, value) == values.end()) {
                values.push_back(value);
            }
        };
        if (Unit& producer = plan_.units[size_t(plan_.value(value).producer)]; &producer != &plan_.units.back()) {
            addOnce(producer.outputs);
            addOnce(plan_.units.back().inputs);
        }
    }

    int add(PlanValue value) {
        value.producer = static_cast<int>(plan_.units.size()) - 1;
        plan_.values.push_back(std::move(value));
        return static_cast<int>(plan_.values.size()) - 1;
    }

    int compute(Part part, const std::vector<int>& inputs, const Shape& shape, double work) {
        if (!std::exchange(isOpen_, true)) {
            plan_.units.push_back({UnitKind::Compute, place_.first, place_.second});
        }
        std::ranges::for_each(inputs, [this](int value) { read(value); });
        // Sums are taken in full precision.
        const bool summed = part == Part::Row || part == Part::Attention || part == Part::FeedForward;
        const int output = add(
            {static_cast<int>(node_), shape, summed ? "F32" : node().dtype, part != Part::Input && reached_[node_]});
        plan_.units.back().pieces.push_back({static_cast<int>(node_), part, inputs, output, work});
        return output;
    }

    int exchange(UnitKind kind, int input, const Shape& shape) {
        PlanValue value = plan_.value(input);
        if (kind == UnitKind::Share && !value.hasGradient) {
            return input;
        }
        isOpen_ = false;
        plan_.units.push_back({kind, place_.first, place_.second});
        read(input);
        value.shape = shape;
        value.dtype = kind == UnitKind::Share ? "F32" : value.dtype;
        return add(std::move(value));
    }

    /// A product of which each holder has a part, and their sum.
    int product(Part part, int input, double work) {
        const int own = compute(part, {input}, node().shape, work / static_cast<double>(parts()));
        return exchange(UnitKind::Sum, own, node().shape);
    }

    int halfBlock(int input, Part norm, Part middle, Part end, double work, double rest) {
        const Shape& shape = node().shape;
        const int normed = node().normFirst ? compute(norm, {input}, shape, 0) : input;
        return compute(end, {input, product(middle, exchange(UnitKind::Share, normed, shape), work)}, shape, rest);
    }

    int lower(const std::vector<int>& inputs) {
        const Shape& shape = node().shape;
        const Shape given = plan_.value(inputs[0]).shape;
        const double share = 1 / static_cast<double>(parts());
        switch (chosen_.splits[node_]) {
        case NodeSplit::Column: {
            const int own = compute(Part::Shard, {exchange(UnitKind::Share, inputs[0], given)}, cut(shape), share);
            return chosen_.staysCut[node_] ? own : exchange(UnitKind::Gather, own, shape);
        }
        case NodeSplit::Row: {
            const bool whole = node_ == 0 || !chosen_.staysCut[node_ - 1];
            const int own = whole ? exchange(UnitKind::Slice, inputs[0], cut(given)) : inputs[0];
            return compute(Part::RowBias, {product(Part::Row, own, 1)}, shape, 0);
        }
        case NodeSplit::Heads: {
            const BlockFlops flops(node());
            const double rest = flops.rest / flops.total() / 2;
            const int attended = halfBlock(inputs[0], Part::FirstNorm, Part::Attention, Part::AfterAttention,
                                           flops.attention / flops.total(), rest);
            return halfBlock(attended, Part::SecondNorm, Part::FeedForward, Part::AfterFeedForward,
                             flops.feedForward / flops.total(), rest);
        }
        case NodeSplit::None:
            break;
        }
        return chosen_.staysCut[node_] ? compute(Part::Shard, inputs, cut(shape), share)
                                       : compute(Part::Whole, inputs, shape, 1);
    }

    void hold() {
        for (const PlanTensor& tensor : node().tensors) {
            const auto [known, added] = shardSpecs_.try_emplace(tensor.name, plan_.shardSpecs.size());
            if (added) {
                cutShardSpec(plan_.shardSpecs.emplace_back(ShardSpec{tensor, place_.second}), chosen_.splits[node_]);
                continue;
            }
            ShardSpec& shardSpec = plan_.shardSpecs[known->second];
            Members all;
            std::ranges::set_union(plan_.group(shardSpec.group), plan_.group(place_.second), std::back_inserter(all));
            shardSpec.tied = tensor.trained && all.size() > 1;
            shardSpec.group = groupOf(all);
        }
    }

    ExecutionPlan& plan_;
    LayerSplits chosen_;
    std::vector<bool> reached_; ///< By node: a gradient comes back to it.
    size_t node_ = 0;
    std::pair<int, int> place_ = {-1, -1}; ///< The node's stage and group.
    bool isOpen_ = false;                  ///< The last unit can take more pieces.
    std::vector<int> results_;             ///< Each node's value.
    std::map<int, int> moved_;             ///< The values of earlier places' nodes, in this place.
    std::map<Members, int> groups_;
    std::map<std::string, size_t> shardSpecs_;
};

} // namespace

void lowerLayers(ExecutionPlan& plan) {
    Lowering(plan).run();
}

} // namespace paceline
