#pragma once

// The execution plan of a model-parallel run: for each rank of one replica, the list of computations and communications
// that take a set of micro-batches forward and backward. It is a plain value, and the deadlock check, the forecast and
// the engine's executor all read nothing else.
//
// A "member" is a rank's index within its replica, and a "node" is one layer of the model. A node's "holders" are the
// members that hold its weights and compute it. makePlan() has four steps:
//
// 1. placement.h assigns each node to a pipeline stage, and to its holders.
// 2. lowering.h turns the nodes into units. A unit is either uninterrupted computation, or one communication.
// 3. task_order.h orders the stages' passes by the pipeline schedule, which gives each member its list of ops.
// 4. plan_walk.h checks that these lists cannot deadlock.

#include "core/training/parallel/placement.h"

namespace paceline {

/// How tensor parallelism splits a node's weights between its holders. layer_splits.h explains each way.
enum class NodeSplit : uint8_t { None, Column, Row, Heads };

/// The part of a layer that one LayerOp computes. A layer that tensor parallelism splits may have several parts,
/// with collectives between them.
enum class LayerPart : uint8_t {
    Input, ///< Fetches the micro-batch's samples.
    Whole, ///< The whole layer.
    Shard, ///< The layer's usual computation, but only for this member's share of the output features.
    // A row-parallel linear layer has two parts.
    Row,     ///< This member's partial product, before the all-reduce.
    RowBias, ///< Adds the bias after the all-reduce.
    // A transformer block has up to six parts, which run in this order.
    FirstNorm,        ///< The norm before attention. It is a part of its own only with norm_first.
    Attention,        ///< This member's attention heads and their output projection, before the all-reduce.
    AfterAttention,   ///< Bias, dropout and the residual connection, and then the norm unless it came first.
    SecondNorm,       ///< The norm before the feed-forward network. It is a part of its own only with norm_first.
    FeedForward,      ///< This member's share of the feed-forward network, before the all-reduce.
    AfterFeedForward, ///< Bias, dropout and the residual connection, and then the norm unless it came first.
    Loss,             ///< The loss, which follows the last node.
};

/// A tensor that the forward pass computes. Its gradient has the same shape and type.
struct PlanValue {
    int node = 0;     ///< The node that it belongs to.
    Shape shape = {}; ///< The shape on each holder, without the batch dimension.
    std::string dtype = {};
    bool hasGradient = true;
    int producer = 0; ///< The unit that computes or delivers it.

    /// Returns the tensor's size for one sample.
    [[nodiscard]] double bytes() const { return static_cast<double>(elementCount(shape) * dtypeBytes(dtype)); }
};

/// The computation of one layer, or of a part of it.
struct LayerOp {
    int node = 0;
    LayerPart part = LayerPart::Whole;
    std::vector<int> inputs = {}; ///< Indices into ExecutionPlan::values, as is `output`.
    int output = -1;
    double work = 1; ///< Its cost on each holder, as a fraction of the cost of the unsplit layer.
};

/// What a unit does. The last four are the communication operators of Megatron-style tensor parallelism.
enum class UnitKind : uint8_t {
    Compute,     ///< Runs layer ops.
    Move,        ///< Passes a value from one group of members to another, and its gradient back.
    CopyToGroup, ///< Does nothing in the forward pass, and all-reduces the gradient (Megatron's f).
    AllReduce,   ///< All-reduces in the forward pass, and does nothing to the gradient (Megatron's g).
    AllGather,   ///< All-gathers along the last dimension, and keeps each member's own slice of the gradient.
    Scatter,     ///< Keeps each member's own slice of the last dimension, and all-gathers the gradient.
};

/// Either some layer ops that run without communication in between, or one communication.
struct Unit {
    UnitKind kind = UnitKind::Compute;
    int stage = 0;
    int group = 0;                 ///< The members that run it, as an index into ExecutionPlan::groups.
    std::vector<int> inputs = {};  ///< The values that it takes from other units.
    std::vector<int> outputs = {}; ///< Those of its values that other units take.
    std::vector<LayerOp> layerOps = {};

    [[nodiscard]] bool computesLoss() const { return !layerOps.empty() && layerOps.back().part == LayerPart::Loss; }
};

/// What a member does for a unit. Some communication units communicate in only one pass, and their op in the other pass
/// is Local. An example is the backward pass of UnitKind::AllReduce. The kinds from Send onwards communicate.
///
/// There is no reduce-scatter, broadcast or barrier, because no supported split needs one.
enum class OpKind : uint8_t { Compute, Local, Send, Receive, AllReduce, AllGather };

/// One entry of a member's list: its part in one unit, for one micro-batch, in one direction.
struct Op {
    OpKind kind = OpKind::Compute;
    bool backward = false;
    uint16_t microBatch = 0;
    int unit = 0;
    int peer = 0; ///< For Send and Receive, this is the other member. For all other kinds, it is the unit's group.
};

/// Which members hold a parameter or buffer of the model, and how it is sharded between them.
struct ShardSpec {
    PlanTensor tensor = {};
    int group = 0;
    int dim = -1;   ///< The dimension along which it is sharded, or -1 if each holder has a whole copy.
    int blocks = 1; ///< That dimension consists of this many equal blocks, and each block is sharded separately.
    /// True for tied weights: several nodes use this trainable tensor, and several members hold it. Each of those
    /// members then computes only a part of its gradient.
    bool tied = false;
};

/// The result of makePlan(). All replicas follow the same plan.
struct ExecutionPlan {
    ModelOutline model;
    ParallelSpec spec;
    Placement placement;
    std::vector<NodeSplit> splits;     ///< By node.
    std::vector<Members> groups;       ///< Every set of members that runs a unit or holds a tensor together.
    std::vector<ShardSpec> shardSpecs; ///< In the order of the model's tensors.
    std::vector<PlanValue> values;
    std::vector<Unit> units;          ///< In the order of the forward pass.
    std::vector<std::vector<Op>> ops; ///< Each member's list, in the order in which it runs.

    [[nodiscard]] const Unit& unitOf(const Op& op) const { return units[static_cast<size_t>(op.unit)]; }
    [[nodiscard]] const PlanValue& value(int index) const { return values[static_cast<size_t>(index)]; }
    [[nodiscard]] const Members& group(int index) const { return groups[static_cast<size_t>(index)]; }
    /// Returns a member's index in a group, or -1 if it is not in that group.
    [[nodiscard]] int indexInGroup(int groupIndex, int member) const;
    /// Returns the values that `op` needs. For a backward op, it is their gradients that it needs.
    [[nodiscard]] const std::vector<int>& reads(const Op& op) const;
    /// Returns the values that `op` produces. For a backward op, it is their gradients that it produces.
    [[nodiscard]] const std::vector<int>& writes(const Op& op) const;
    /// Returns the value that a member sends, receives or contributes to a collective in `op`.
    [[nodiscard]] const PlanValue& payloadOf(const Op& op) const;
    /// Groups the nodes by their depth in the graph. Each node is one level below its deepest input.
    [[nodiscard]] std::vector<std::vector<int>> levels() const;
};

constexpr int64_t maxMicroBatches = 4096;
constexpr int64_t maxPlanOps = 20'000'000;

/// Makes the plan. It is a pure function, so ranks that have exchanged their profiles all get the same plan. Throws a
/// PlanFailure if the settings don't suit the model.
ExecutionPlan makePlan(ModelOutline model, ParallelSpec spec, const ReplicaProfile& profiles);

} // namespace paceline
