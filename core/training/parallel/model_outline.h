#pragma once

// What the model-parallel planner knows of a model: its layers, their connections and their sizes, but no weights. The
// model is either a built-in layer graph, or the children of a user's nn.Sequential.

#include "core/base/fields.h"
#include "core/training/layers/layer_graph.h"

namespace paceline {

/// A parameter or a buffer of a layer.
struct PlanTensor {
    std::string name = {}; ///< Its key in the state dict. A tied tensor has the same name in each node that uses it.
    int64_t values = 0;    ///< The number of its elements.
    int64_t bytes = 0;
    bool trained = true; ///< False for a buffer or a frozen parameter.

    static void fields(auto& self, auto& field) {
        field("name", self.name);
        field("values", self.values);
        field("bytes", self.bytes);
        field("trained", self.trained);
    }
};

/// How tensor parallelism can split a layer. JSON stores it as a number, so the order must not change.
enum class Splitting : uint8_t {
    None,        ///< The layer can only run whole.
    Elementwise, ///< The layer has no weights, and works as well on a shard of its input.
    Linear,      ///< The layer can be split by columns or by rows.
    Block,       ///< The layer is a transformer block, which can be split by attention heads.
};

/// One layer of the model. All sizes are for one sample.
struct PlanNode {
    std::string name = {};
    std::string type = {};
    std::vector<std::string> keys =
        {};                       ///< The names by which `layer_placement` may refer to it. Its number comes first.
    std::vector<int> inputs = {}; ///< The earlier nodes whose outputs it takes. -1 stands for the sample.
    Shape shape = {};             ///< The shape of its output.
    std::string dtype = "F32";    ///< The type of its output, named as in safetensors.
    bool hasGradient = true;      ///< Whether its output requires a gradient.
    std::vector<PlanTensor> tensors = {};
    double flops = 0;                 ///< The cost of its forward pass, or 0 if that is unknown.
    int64_t savedActivationBytes = 0; ///< What autograd keeps from its forward pass until its backward pass.
    int sameCostAs = -1;              ///< An earlier, equal node, or -1. Profiling then times only that earlier node.
    Splitting splitting = Splitting::None;
    int64_t inFeatures = 0; ///< A linear layer's in_features.
    int64_t heads = 0;      ///< A transformer block's nhead.
    int64_t hidden = 0;     ///< A transformer block's dim_feedforward.
    bool normFirst = false; ///< A transformer block's norm_first.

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
        field("kept_bytes", self.savedActivationBytes);
        field("splitting", self.splitting, Stored::AsNumber);
        field("in_features", self.inFeatures);
        field("heads", self.heads);
        field("hidden", self.hidden);
        field("norm_first", self.normFirst);
    }
};

/// A model as a list of nodes, in the order of the forward pass. The last node's output goes to the loss.
struct ModelOutline {
    Shape inputShape = {}; ///< The shape of one sample.
    std::vector<PlanNode> nodes = {};

    static void fields(auto& self, auto& field) {
        field("input_shape", self.inputShape);
        field("nodes", self.nodes);
    }
};

/// Outlines a built-in model, with estimates of each layer's FLOPs and saved activations.
ModelOutline outlineOf(const LayerGraph& graph);

/// Returns the size of one element of a type that is named as in safetensors, such as F32 or BF16.
int64_t dtypeBytes(const std::string& dtype);

/// The estimated FLOPs of a transformer block's forward pass, for one sample.
struct BlockFlops {
    explicit BlockFlops(const PlanNode& block);
    [[nodiscard]] double total() const { return attention + feedForward + rest; }

    double attention;
    double feedForward;
    double rest; ///< Norms, dropout and residual connections, which tensor parallelism doesn't split.
};

} // namespace paceline
