#pragma once

// What the planner knows of a model, be it a layer graph or the children of an nn.Sequential.

#include "core/base/fields.h"
#include "core/training/layers/layer_graph.h"

namespace paceline {

struct PlanTensor {
    std::string name; ///< As in the state dict. A tied one has the same name in each node that uses it.
    int64_t values = 0;
    int64_t bytes = 0;
    bool trained = true;

    static void fields(auto& self, auto& field) {
        field("name", self.name);
        field("values", self.values);
        field("bytes", self.bytes);
        field("trained", self.trained);
    }
};

/// How a node can be shared between ranks.
enum class Splitting : uint8_t { None, Elementwise, Linear, Block };

/// Sizes are for one sample.
struct PlanNode {
    std::string name;
    std::string type;
    std::vector<std::string> keys; ///< What layer_placement may call it.
    std::vector<int> inputs;       ///< Earlier nodes; -1 is the sample.
    Shape shape;
    std::string dtype = "F32"; ///< As safetensors names it.
    bool hasGradient = true;
    std::vector<PlanTensor> tensors = {};
    double flops = 0;      ///< Of the forward pass; 0 if unknown.
    int64_t keptBytes = 0; ///< From the forward pass until the backward pass.
    int twin = -1;         ///< An earlier node that costs the same.
    Splitting splitting = Splitting::None;
    int64_t inFeatures = 0; ///< Of a linear layer.
    int64_t heads = 0;      ///< These three are a transformer block's.
    int64_t hidden = 0;
    bool normFirst = false;

    [[nodiscard]] int64_t trainedValues() const;
    [[nodiscard]] int64_t trainedBytes() const;
    [[nodiscard]] int64_t outputBytes() const;

    static void fields(auto& self, auto& field) {
        field("name", self.name);
        field("type", self.type);
        field("keys", self.keys);
        field("inputs", self.inputs);
        field("shape", self.shape);
        field("dtype", self.dtype);
        field("has_gradient", self.hasGradient);
        field("tensors", self.tensors);
        field("kept_bytes", self.keptBytes);
        field("splitting", self.splitting, Stored::AsNumber);
        field("in_features", self.inFeatures);
        field("heads", self.heads);
        field("hidden", self.hidden);
        field("norm_first", self.normFirst);
    }
};

struct ModelOutline {
    Shape inputShape;
    std::vector<PlanNode> nodes;

    static void fields(auto& self, auto& field) {
        field("input_shape", self.inputShape);
        field("nodes", self.nodes);
    }
};

ModelOutline outlineOf(const LayerGraph& graph);

int64_t dtypeBytes(const std::string& dtype);

/// A transformer block's forward operations: in attention, in the feed-forward part, and in all else.
struct BlockFlops {
    explicit BlockFlops(const PlanNode& block);
    [[nodiscard]] double total() const { return attention + feedForward + rest; }

    double attention;
    double feedForward;
    double rest;
};

} // namespace paceline
