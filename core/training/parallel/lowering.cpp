#include "core/training/parallel/lowering.h"

#include "core/training/parallel/layer_splits.h"

#include <utility>

namespace paceline {
namespace {

/// Returns for each node whether the backward pass computes a gradient for its output.
std::vector<bool> nodesReachedByGradient(const std::vector<PlanNode>& nodes) {
    std::vector<bool> reached(nodes.size());
    reached.back() = true;
    for (size_t count = nodes.size(); count > 0; --count) {
        const size_t node = count - 1;
        if (!nodes[node].hasGradient) {
            reached[node] = false;
        }
        // The first node's input is the sample, not a node.
        if (reached[node] && node > 0) {
            for (const int input : nodes[node].inputs) {
                reached[static_cast<size_t>(input)] = true;
            }
        }
    }
    return reached;
}

/// Goes through the nodes in order, and appends their units and values to the plan.
///
/// A "place" is a stage together with a group of members. The functions that emit something take values, and return the
/// resulting value, as indices into ExecutionPlan::values.
class Lowering {
public:
    explicit Lowering(ExecutionPlan& plan)
        : plan_(plan), chosen_(chooseSplits(plan)), reachedByGradient_(nodesReachedByGradient(plan.model.nodes)) {
        plan.splits = chosen_.splits;
    }

    void run() {
        for (size_t index = 0; index < plan_.model.nodes.size(); ++index) {
            node_ = index;
            enterPlaceOfNode();
            std::vector<int> inputs;
            inputs.reserve(node().inputs.size());
            for (const int input : node().inputs) {
                inputs.push_back(valueOfInput(input));
            }
            nodeOutputs_.push_back(emitNode(inputs));
            addShardSpecs();
        }
        // The loss counts as a part of the last node.
        emitCompute(LayerPart::Loss, {nodeOutputs_.back()}, {}, 0);
    }

private:
    /// The parts of one half of a transformer block.
    struct BlockHalf {
        LayerPart norm;
        LayerPart partialProduct;
        LayerPart afterAllReduce;
    };

    [[nodiscard]] const PlanNode& node() const { return plan_.model.nodes[node_]; }
    [[nodiscard]] int64_t holderCount() const { return std::ssize(plan_.group(group_)); }

    /// Returns each holder's part of a tensor that is sharded along its last dimension.
    [[nodiscard]] Shape shardShape(Shape shape) const {
        shape.back() /= holderCount();
        return shape;
    }

    int findOrAddGroup(const Members& members) {
        const auto [entry, isNew] = groupIndices_.try_emplace(members, static_cast<int>(groupIndices_.size()));
        if (isNew) {
            plan_.groups.push_back(members);
        }
        return entry->second;
    }

    void enterPlaceOfNode() {
        const int stage = plan_.placement.stageOf[node_];
        const int group = findOrAddGroup(plan_.placement.holders[node_]);
        if (stage == stage_ && group == group_) {
            return;
        }
        stage_ = stage;
        group_ = group;
        movedOutputs_.clear();
        computeUnitIsOpen_ = false;
        emitMovesIntoPlace();
    }

    /// Fetches at once all that the nodes of a new place take from earlier places, so that no transfer interrupts their
    /// computation.
    void emitMovesIntoPlace() {
        const Placement& placement = plan_.placement;
        for (size_t next = node_; next < plan_.model.nodes.size(); ++next) {
            if (placement.stageOf[next] != stage_ || placement.holders[next] != placement.holders[node_]) {
                break;
            }
            for (const int input : plan_.model.nodes[next].inputs) {
                const bool isFromEarlierPlace = input >= 0 && std::cmp_less(input, node_);
                if (isFromEarlierPlace && !movedOutputs_.contains(input)) {
                    const int value = nodeOutputs_[static_cast<size_t>(input)];
                    movedOutputs_[input] = emitCommunication(UnitKind::Move, value, plan_.value(value).shape);
                }
            }
        }
    }

    /// Returns the value that holds one of the current node's inputs in the current place.
    int valueOfInput(int inputNode) {
        if (inputNode < 0) {
            return emitCompute(LayerPart::Input, {}, plan_.model.inputShape, 0);
        }
        if (movedOutputs_.contains(inputNode)) {
            return movedOutputs_.at(inputNode);
        }
        return nodeOutputs_[static_cast<size_t>(inputNode)];
    }

    /// Notes that the newest unit uses `value`. If another unit produces it, it connects the two.
    void connectToProducer(int value) {
        const auto addOnce = [value](std::vector<int>& values) {
            if (std::ranges::find(values, value) == values.end()) {
                values.push_back(value);
            }
        };
        Unit& producer = plan_.units[static_cast<size_t>(plan_.value(value).producer)];
        Unit& consumer = plan_.units.back();
        if (&producer != &consumer) {
            addOnce(producer.outputs);
            addOnce(consumer.inputs);
        }
    }

    /// Adds a value that the newest unit produces.
    int addValue(PlanValue value) {
        value.producer = static_cast<int>(plan_.units.size()) - 1;
        plan_.values.push_back(std::move(value));
        return static_cast<int>(plan_.values.size()) - 1;
    }

    /// Appends a layer op to the open compute unit, or to a new one.
    int emitCompute(LayerPart part, const std::vector<int>& inputs, const Shape& outputShape, double work) {
        if (!computeUnitIsOpen_) {
            plan_.units.push_back({.kind = UnitKind::Compute, .stage = stage_, .group = group_});
            computeUnitIsOpen_ = true;
        }
        for (const int input : inputs) {
            connectToProducer(input);
        }
        // Partial products are all-reduced in full precision.
        const bool isPartialProduct =
            part == LayerPart::Row || part == LayerPart::Attention || part == LayerPart::FeedForward;
        const int output = addValue({.node = static_cast<int>(node_),
                                     .shape = outputShape,
                                     .dtype = isPartialProduct ? "F32" : node().dtype,
                                     .hasGradient = part != LayerPart::Input && reachedByGradient_[node_]});
        plan_.units.back().layerOps.push_back(
            {.node = static_cast<int>(node_), .part = part, .inputs = inputs, .output = output, .work = work});
        return output;
    }

    /// Appends a communication unit, which closes the open compute unit.
    int emitCommunication(UnitKind kind, int input, const Shape& outputShape) {
        PlanValue output = plan_.value(input);
        output.shape = outputShape;
        if (kind == UnitKind::CopyToGroup) {
            // All that this unit does is to all-reduce the gradient, in full precision.
            if (!output.hasGradient) {
                return input;
            }
            output.dtype = "F32";
        }
        computeUnitIsOpen_ = false;
        plan_.units.push_back({.kind = kind, .stage = stage_, .group = group_});
        connectToProducer(input);
        return addValue(std::move(output));
    }

    /// Emits each holder's partial product, and the all-reduce that sums them. `work` is that of all holders together.
    int emitReducedProduct(LayerPart part, int input, double work) {
        const int partial = emitCompute(part, {input}, node().shape, work / static_cast<double>(holderCount()));
        return emitCommunication(UnitKind::AllReduce, partial, node().shape);
    }

    int emitShard(const std::vector<int>& inputs) {
        return emitCompute(LayerPart::Shard, inputs, shardShape(node().shape), 1 / static_cast<double>(holderCount()));
    }

    int emitColumnParallel(int input) {
        const int copied = emitCommunication(UnitKind::CopyToGroup, input, plan_.value(input).shape);
        const int shard = emitShard({copied});
        if (chosen_.outputStaysSharded[node_]) {
            return shard;
        }
        return emitCommunication(UnitKind::AllGather, shard, node().shape);
    }

    int emitRowParallel(int input) {
        int shard = input;
        const bool inputIsSharded = node_ > 0 && chosen_.outputStaysSharded[node_ - 1];
        if (!inputIsSharded) {
            shard = emitCommunication(UnitKind::Scatter, input, shardShape(plan_.value(input).shape));
        }
        const int product = emitReducedProduct(LayerPart::Row, shard, 1);
        return emitCompute(LayerPart::RowBias, {product}, node().shape, 0);
    }

    int emitBlockHalf(int input, BlockHalf parts, double splitWork, double replicatedWork) {
        const Shape& shape = node().shape;
        int normalized = input;
        if (node().normFirst) {
            normalized = emitCompute(parts.norm, {input}, shape, 0);
        }
        const int copied = emitCommunication(UnitKind::CopyToGroup, normalized, shape);
        const int product = emitReducedProduct(parts.partialProduct, copied, splitWork);
        // The half's own input is needed again for the residual connection.
        return emitCompute(parts.afterAllReduce, {input, product}, shape, replicatedWork);
    }

    int emitTransformerBlock(int input) {
        constexpr BlockHalf attention{LayerPart::FirstNorm, LayerPart::Attention, LayerPart::AfterAttention};
        constexpr BlockHalf feedForward{LayerPart::SecondNorm, LayerPart::FeedForward, LayerPart::AfterFeedForward};
        const BlockFlops flops(node());
        const double replicatedWorkPerHalf = flops.rest / flops.total() / 2;
        const int attended = emitBlockHalf(input, attention, flops.attention / flops.total(), replicatedWorkPerHalf);
        return emitBlockHalf(attended, feedForward, flops.feedForward / flops.total(), replicatedWorkPerHalf);
    }

    int emitNode(const std::vector<int>& inputs) {
        switch (chosen_.splits[node_]) {
        case NodeSplit::Column:
            return emitColumnParallel(inputs[0]);
        case NodeSplit::Row:
            return emitRowParallel(inputs[0]);
        case NodeSplit::Heads:
            return emitTransformerBlock(inputs[0]);
        case NodeSplit::None:
            break;
        }
        if (chosen_.outputStaysSharded[node_]) {
            return emitShard(inputs); // This is an elementwise layer between a column split and a row split.
        }
        return emitCompute(LayerPart::Whole, inputs, node().shape, 1);
    }

    /// Notes who holds the current node's parameters and buffers.
    void addShardSpecs() {
        for (const PlanTensor& tensor : node().tensors) {
            const auto [entry, isNew] = shardSpecIndices_.try_emplace(tensor.name, plan_.shardSpecs.size());
            if (isNew) {
                plan_.shardSpecs.push_back({.tensor = tensor, .group = group_});
                setShardDimension(plan_.shardSpecs.back(), chosen_.splits[node_]);
                continue;
            }
            // The tensor is tied to that of an earlier node, so the holders of both nodes have it.
            ShardSpec& shardSpec = plan_.shardSpecs[entry->second];
            Members holders;
            std::ranges::set_union(plan_.group(shardSpec.group), plan_.group(group_), std::back_inserter(holders));
            shardSpec.tied = tensor.trained && holders.size() > 1;
            shardSpec.group = findOrAddGroup(holders);
        }
    }

    ExecutionPlan& plan_;
    LayerSplits chosen_;
    std::vector<bool> reachedByGradient_; ///< By node.
    size_t node_ = 0;                     ///< The node that is being lowered.
    int stage_ = -1;                      ///< The stage of the current place.
    int group_ = -1;                      ///< The group of the current place.
    bool computeUnitIsOpen_ = false;      ///< True if the newest unit can take more layer ops.
    std::vector<int> nodeOutputs_;        ///< By node: its output value, in the node's own place.
    std::map<int, int> movedOutputs_;     ///< By node of an earlier place: its output value, in the current place.
    std::map<Members, int> groupIndices_;
    std::map<std::string, size_t> shardSpecIndices_; ///< By the tensor's name.
};

} // namespace

void lowerLayers(ExecutionPlan& plan) {
    Lowering(plan).run();
}

} // namespace paceline
