#include "core/training/parallel/layer_splits.h"

namespace paceline {
namespace {

class SplitChooser {
public:
    explicit SplitChooser(const ExecutionPlan& plan)
        : plan_(plan), nodes_(plan.model.nodes), rules_(rulesByNode(plan.model, plan.spec.rules)),
          readers_(nodes_.size()), chosen_{std::vector<NodeSplit>(nodes_.size()), std::vector<bool>(nodes_.size())} {
        for (size_t node = 1; node < nodes_.size(); ++node) {
            std::ranges::for_each(nodes_[node].inputs, [&](int input) { readers_[size_t(input)].push_back(node); });
        }
    }

    LayerSplits choose() {
        int64_t widest = 1;
        for (size_t node = 0; node < nodes_.size(); ++node) {
            widest = std::max(widest, parts(node));
            if (parts(node) > 1 && chosen_.splits[node] == NodeSplit::None) {
                chosen_.splits[node] = splitOf(node);
            }
        }
        if (widest > 1 && std::ranges::count(chosen_.splits, NodeSplit::None) == std::ssize(nodes_)) {
            throw PlanFailure(plan_.spec.stages.empty() ? "layer_placement" : "tensor_parallel_config.tp_size",
                              message("nothing_to_split", "No layer can be split %1 ways. That takes a built-in linear "
                                                          "layer or transformer_block whose sizes are multiples of %1.")
                                  .arg(widest));
        }
        return chosen_;
    }

private:
    [[nodiscard]] int64_t parts(size_t node) const { return std::ssize(plan_.placement.holders[node]); }
    [[nodiscard]] bool isAskedFor(size_t node) const {
        return rules_[node] != nullptr && rules_[node]->devices.size() > 1;
    }
    [[nodiscard]] std::string keyOf(size_t node) const {
        return isAskedFor(node) ? rules_[node]->key() : "tensor_parallel_config.tp_size";
    }

    void needMultiple(size_t node, const char* option, int64_t size) const {
        if (size % parts(node) != 0) {
            throw PlanFailure(keyOf(node), message("uneven_split", "Layer %1 has %2 %3, which %4 ranks cannot share "
                                                                   "equally. Change either number.")
                                               .arg(nodes_[node].name)
                                               .arg(option)
                                               .arg(size)
                                               .arg(parts(node)));
        }
    }

    NodeSplit splitOf(size_t node) {
        const PlanNode& own = nodes_[node];
        if (own.splitting == Splitting::Block) {
            needMultiple(node, "nhead", own.heads);
            needMultiple(node, "dim_feedforward", own.hidden);
            return NodeSplit::Heads;
        }
        if (own.splitting == Splitting::Linear) {
            return splitLinear(node);
        }
        if (isAskedFor(node) && !own.tensors.empty()) {
            throw PlanFailure(keyOf(node), message("cannot_split", "Layer %1 is a %2, which cannot be split. Only "
                                                                   "built-in linear layers and transformer blocks can.")
                                               .arg(own.name)
                                               .arg(own.type));
        }
        return NodeSplit::None;
    }

    NodeSplit splitLinear(size_t node) {
        const PlanNode& own = nodes_[node];
        const bool open = plan_.spec.splitDim == SplitDim::Auto;
        const bool byColumn = own.shape.back() % parts(node) == 0;
        const bool byRow = own.inFeatures % parts(node) == 0;
        if (open && byColumn && pairUp(node)) {
            return NodeSplit::Column;
        }
        // By itself, a layer is cut where the sum is the smaller.
        if (open ? byRow && (!byColumn || own.shape.back() < own.inFeatures) : plan_.spec.splitDim == SplitDim::Row) {
            needMultiple(node, "in_features", own.inFeatures);
            return NodeSplit::Row;
        }
        if (open && !byColumn && !isAskedFor(node)) {
            return NodeSplit::None;
        }
        needMultiple(node, "out_features", own.shape.back());
        return NodeSplit::Column;
    }

    /// Column, activation, row needs no exchange in between.
    bool pairUp(size_t first) {
        const Placement& placement = plan_.placement;
        for (size_t next = first + 1; next < nodes_.size() && readers_[next - 1] == std::vector{next}; ++next) {
            if (placement.stageOf[next] != placement.stageOf[first] ||
                placement.holders[next] != placement.holders[first]) {
                break;
            }
            if (nodes_[next].splitting == Splitting::Linear) {
                std::fill_n(chosen_.staysCut.begin() + static_cast<int>(first), next - first, true);
                chosen_.splits[next] = NodeSplit::Row;
                return true;
            }
            if (nodes_[next].splitting != Splitting::Elementwise) {
                break;
            }
        }
        return false;
    }

    const ExecutionPlan& plan_;
    const std::vector<PlanNode>& nodes_;
    std::vector<const LayerRule*> rules_;
    std::vector<std::vector<size_t>> readers_;
    LayerSplits chosen_;
};

} // namespace

LayerSplits chooseSplits(const ExecutionPlan& plan) {
    return SplitChooser(plan).choose();
}

void cutShardSpec(ShardSpec& shardSpec, NodeSplit split) {
    const std::string& name = shardSpec.tensor.name;
    if (split == NodeSplit::Column) {
        shardSpec.dim = 0;
    } else if (split == NodeSplit::Row) {
        shardSpec.dim = name.ends_with(".weight") ? 1 : -1;
    } else if (split == NodeSplit::Heads) {
        const bool projects = name.ends_with(".in_proj_weight") || name.ends_with(".in_proj_bias");
        const bool widens = name.ends_with(".linear1.weight") || name.ends_with(".linear1.bias");
        const bool narrows = name.ends_with(".out_proj.weight") || name.ends_with(".linear2.weight");
        shardSpec.dim = projects || widens ? 0 : narrows ? 1 : -1;
        shardSpec.blocks = projects ? 3 : 1; // Queries, keys and values.
    }
}

} // namespace paceline
