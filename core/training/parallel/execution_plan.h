#pragma once

// One replica's step as a plain value. The proof, the forecast and the executor all read this, and nothing else.

#include "core/training/parallel/placement.h"

namespace paceline {

/// How a node's weights are shared between its holders.
enum class NodeSplit : uint8_t { None, Column, Row, Heads };

/// What of a node a piece computes.
enum class Part : uint8_t {
    Input, ///< Takes the micro-batch's samples.
    Whole,
    Shard,     ///< The layer as it is, on this member's columns.
    Row,       ///< A row split's product, still to be summed,
    RowBias,   ///< and what follows the sum.
    FirstNorm, ///< A transformer block's, if its norms come first.
    Attention, ///< This member's heads, still to be summed,
    AfterAttention,
    SecondNorm,
    FeedForward,
    AfterFeedForward,
    Loss,
};

/// A tensor of the forward pass; its gradient has the same form.
struct PlanValue {
    int node = 0;
    Shape shape; ///< For one sample, as each holder has it.
    std::string dtype;
    bool hasGradient = true;
    int producer = 0; ///< A unit.

    [[nodiscard]] double bytes() const { return static_cast<double>(elementCount(shape) * dtypeBytes(dtype)); }
};

struct LayerOp {
    int node = 0;
    Part part = Part::Whole;
    std::vector<int> inputs = {}; ///< Values.
    int output = -1;
    double work = 1; ///< Of the whole node's.
};

enum class UnitKind : uint8_t {
    Compute,
    Move,   ///< From one group to another.
    Share,  ///< Identity forward, a sum backward.
    Sum,    ///< A sum forward, identity backward.
    Gather, ///< Joins the last dimension forward, and cuts it backward.
    Slice,  ///< The reverse.
};

/// Pieces that run at one go, or one exchange.
struct Unit {
    UnitKind kind = UnitKind::Compute;
    int stage = 0;
    int group = 0;
    std::vector<int> inputs = {};  ///< Values of other units.
    std::vector<int> outputs = {}; ///< Values for other units.
    std::vector<LayerOp> pieces = {};

    [[nodiscard]] bool scores() const { return !pieces.empty() && pieces.back().part == Part::Loss; }
};

enum class OpKind : uint8_t { Compute, Local, Send, Receive, AllReduce, AllGather };

/// A member's part in a unit, for one micro-batch and one direction.
struct Op {
    OpKind kind = OpKind::Compute;
    bool backward = false;
    uint16_t micro = 0;
    int unit = 0;
    int peer = 0; ///< A member, for a transfer; else the unit's group.
};

/// Who holds a tensor of the model, and which part each.
struct ShardSpec {
    PlanTensor tensor;
    int group = 0;
    int dim = -1;      ///< Along which it is cut; -1 if each holder has all of it.
    int blocks = 1;    ///< Equal stretches of that dimension, each cut by itself.
    bool tied = false; ///< Each holder has only a part of its gradient.
};

struct ExecutionPlan {
    ModelOutline model;
    ParallelSpec spec;
    Placement placement;
    std::vector<NodeSplit> splits; ///< By node.
    std::vector<Members> groups;
    std::vector<ShardSpec> shardSpecs; ///< In the model's order.
    std::vector<PlanValue> values;
    std::vector<Unit> units;          ///< In the order of the forward pass.
    std::vector<std::vector<Op>> ops; ///< By member, in order.

    [[nodiscard]] const Unit& unitOf(const Op& op) const { return units[static_cast<size_t>(op.unit)]; }
    [[nodiscard]] const PlanValue& value(int number) const { return values[static_cast<size_t>(number)]; }
    [[nodiscard]] const Members& group(int number) const { return groups[static_cast<size_t>(number)]; }
    /// A member's place in a group, or -1.
    [[nodiscard]] int placeIn(int number, int member) const;
    /// The values, or in a backward pass their gradients, that `op` needs and those that it gives.
    [[nodiscard]] const std::vector<int>& reads(const Op& op) const;
    [[nodiscard]] const std::vector<int>& writes(const Op& op) const;
    /// What a member puts into an exchange, or gets from a transfer.
    [[nodiscard]] const PlanValue& carried(const Op& op) const;
    /// Nodes by level; each is one below its deepest input.
    [[nodiscard]] std::vector<std::vector<int>> levels() const;
};

constexpr int64_t mostMicroBatches = 4096;
constexpr int64_t mostPlanOps = 20'000'000;

/// Places the layers, orders all work and proves the order free of deadlock. Throws a PlanFailure.
ExecutionPlan makePlan(ModelOutline model, ParallelSpec spec, const ReplicaProfile& modelGroup);

} // namespace paceline
