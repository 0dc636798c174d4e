#include "core/training/parallel/layer_splits.h"

namespace paceline {
namespace {

/// Goes through the nodes in order, and chooses a split for each one that has several holders.
class SplitChooser {
public:
    explicit SplitChooser(const ExecutionPlan& plan)
        : plan_(plan), nodes_(plan.model.nodes), rules_(rulesByNode(plan.model, plan.spec.rules)),
          consumers_(nodes_.size()), chosen_{.splits = std::vector<NodeSplit>(nodes_.size()),
                                             .outputStaysSharded = std::vector<bool>(nodes_.size())} {
        // The first node's input is the sample, not a node.
        for (size_t node = 1; node < nodes_.size(); ++node) {
            for (const int input : nodes_[node].inputs) {
                consumers_[static_cast<size_t>(input)].push_back(node);
            }
        }
    }

    LayerSplits choose() {
        int64_t mostHolders = 1;
        for (size_t node = 0; node < nodes_.size(); ++node) {
            mostHolders = std::max(mostHolders, holderCount(node));
            // The second layer of a column-row pair already has its split.
            if (holderCount(node) > 1 && chosen_.splits[node] == NodeSplit::None) {
                chosen_.splits[node] = chooseSplit(node);
            }
        }
        const bool nothingIsSplit = std::ranges::count(chosen_.splits, NodeSplit::None) == std::ssize(nodes_);
        if (mostHolders > 1 && nothingIsSplit) {
            throw PlanFailure(plan_.spec.stages.empty() ? "layer_placement" : "tensor_parallel_config.tp_size",
                              message("nothing_to_split", "No layer can be split %1 ways. That takes a built-in linear "
                                                          "layer or transformer_block whose sizes are multiples of %1.")
                                  .arg(mostHolders));
        }
        return chosen_;
    }

private:
    [[nodiscard]] int64_t holderCount(size_t node) const { return std::ssize(plan_.placement.holders[node]); }

    /// Returns true if `layer_placement` asks for this node to be split. Otherwise only `tp_size` does, and a layer
    /// that doesn't suit may stay whole.
    [[nodiscard]] bool isSplitByRule(size_t node) const {
        return rules_[node] != nullptr && rules_[node]->devices.size() > 1;
    }

    [[nodiscard]] std::string settingToBlame(size_t node) const {
        return isSplitByRule(node) ? rules_[node]->key() : "tensor_parallel_config.tp_size";
    }

    void requireEvenSplit(size_t node, const char* option, int64_t size) const {
        if (size % holderCount(node) != 0) {
            throw PlanFailure(settingToBlame(node),
                              message("uneven_split", "Layer %1 has %2 %3, which %4 ranks cannot share "
                                                      "equally. Change either number.")
                                  .arg(nodes_[node].name)
                                  .arg(option)
                                  .arg(size)
                                  .arg(holderCount(node)));
        }
    }

    NodeSplit chooseSplit(size_t node) {
        const PlanNode& layer = nodes_[node];
        if (layer.splitting == Splitting::Block) {
            requireEvenSplit(node, "nhead", layer.heads);
            requireEvenSplit(node, "dim_feedforward", layer.hidden);
            return NodeSplit::Heads;
        }
        if (layer.splitting == Splitting::Linear) {
            return chooseLinearSplit(node);
        }
        if (isSplitByRule(node) && !layer.tensors.empty()) {
            throw PlanFailure(settingToBlame(node),
                              message("cannot_split", "Layer %1 is a %2, which cannot be split. Only "
                                                      "built-in linear layers and transformer blocks can.")
                                  .arg(layer.name)
                                  .arg(layer.type));
        }
        return NodeSplit::None;
    }

    NodeSplit chooseLinearSplit(size_t node) {
        const int64_t inFeatures = nodes_[node].inFeatures;
        const int64_t outFeatures = nodes_[node].shape.back();
        if (plan_.spec.splitDim == SplitDim::Row) {
            requireEvenSplit(node, "in_features", inFeatures);
            return NodeSplit::Row;
        }
        if (plan_.spec.splitDim == SplitDim::Auto) {
            const bool columnsDivide = outFeatures % holderCount(node) == 0;
            const bool rowsDivide = inFeatures % holderCount(node) == 0;
            const std::optional<size_t> partner = findRowPartner(node);
            if (columnsDivide && partner) {
                pairColumnWithRow(node, *partner);
                return NodeSplit::Column;
            }
            // A row split all-reduces the output, and a column split the input's gradient. The smaller is cheaper.
            const bool prefersRowSplit = !columnsDivide || outFeatures < inFeatures;
            if (rowsDivide && prefersRowSplit) {
                return NodeSplit::Row;
            }
            if (!columnsDivide && !isSplitByRule(node)) {
                return NodeSplit::None;
            }
        }
        requireEvenSplit(node, "out_features", outFeatures);
        return NodeSplit::Column;
    }

    /// Returns the next linear layer, if the output of `first` goes only there, through nothing but elementwise layers,
    /// and all of them run on the same members in the same stage.
    [[nodiscard]] std::optional<size_t> findRowPartner(size_t first) const {
        const Placement& placement = plan_.placement;
        for (size_t next = first + 1; next < nodes_.size(); ++next) {
            const bool isOnlyConsumer = consumers_[next - 1] == std::vector{next};
            const bool runsInSamePlace = placement.stageOf[next] == placement.stageOf[first] &&
                                         placement.holders[next] == placement.holders[first];
            if (!isOnlyConsumer || !runsInSamePlace) {
                break;
            }
            if (nodes_[next].splitting == Splitting::Linear) {
                return next;
            }
            if (nodes_[next].splitting != Splitting::Elementwise) {
                break;
            }
        }
        return std::nullopt;
    }

    void pairColumnWithRow(size_t columnNode, size_t rowNode) {
        for (size_t node = columnNode; node < rowNode; ++node) {
            chosen_.outputStaysSharded[node] = true;
        }
        chosen_.splits[rowNode] = NodeSplit::Row;
    }

    const ExecutionPlan& plan_;
    const std::vector<PlanNode>& nodes_;
    std::vector<const LayerRule*> rules_;
    std::vector<std::vector<size_t>> consumers_; ///< By node: the nodes that take its output.
    LayerSplits chosen_;
};

} // namespace

LayerSplits chooseSplits(const ExecutionPlan& plan) {
    return SplitChooser(plan).choose();
}

void setShardDimension(ShardSpec& shardSpec, NodeSplit split) {
    // PyTorch stores a linear layer's weight as [out_features, in_features]. The bias of a row split is not sharded,
    // because it is added after the all-reduce.
    constexpr int outFeaturesDim = 0;
    constexpr int inFeaturesDim = 1;
    const std::string& name = shardSpec.tensor.name;
    switch (split) {
    case NodeSplit::Column:
        shardSpec.dim = outFeaturesDim;
        break;
    case NodeSplit::Row:
        if (name.ends_with(".weight")) {
            shardSpec.dim = inFeaturesDim;
        }
        break;
    case NodeSplit::Heads:
        // Each half of a transformer block is a column split followed by a row split.
        if (name.ends_with(".in_proj_weight") || name.ends_with(".in_proj_bias")) {
            shardSpec.dim = outFeaturesDim;
            shardSpec.blocks = 3; // The tensor stacks the queries, the keys and the values.
        } else if (name.ends_with(".linear1.weight") || name.ends_with(".linear1.bias")) {
            shardSpec.dim = outFeaturesDim;
        } else if (name.ends_with(".out_proj.weight") || name.ends_with(".linear2.weight")) {
            shardSpec.dim = inFeaturesDim;
        }
        break;
    case NodeSplit::None:
        break;
    }
}

} // namespace paceline
