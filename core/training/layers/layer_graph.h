#pragma once

// A built-in model as a graph, with every shape and every tensor worked out from the run file's list of layers. It
// needs no LibTorch, so validation and the editor find the same errors and sizes as the engine, which builds the real
// model.

#include "core/base/message.h"
#include "core/training/layers/layer_spec.h"

namespace paceline {

/// How a tensor is initialised. The random draws are PyTorch's, in PyTorch's order, so a seed gives the same weights.
enum class Init : uint8_t {
    Uniform,
    DrawnThenZero, ///< Zeros, after a uniform draw that only advances the generator, as in nn.MultiheadAttention.
    Normal,
    Zeros,
    Ones,
    Counter, ///< A 64-bit integer that starts at zero. All other tensors are floats.
};

/// A parameter or a buffer of a layer.
struct TensorSpec {
    std::string name = {}; ///< Its name within the layer, as in the matching torch.nn module.
    Shape shape = {};
    Init init = Init::Zeros;
    double bound = 0;    ///< A uniform draw lies between -bound and bound.
    bool trained = true; ///< False for a buffer.
};

/// One layer of the graph. Shapes leave out the batch dimension.
struct GraphNode {
    LayerSpec spec = {}; ///< The layer's settings, with the inferred options filled in.
    size_t layer = 0;    ///< The index of its entry in the run file. With `repeat`, several nodes share one entry.
    /// The prefix of its keys in the state dict. That is its name, or else its index, as in nn.Sequential.
    std::string prefix = {};
    std::vector<int> inputs = {}; ///< The earlier nodes whose outputs it takes. -1 stands for the sample.
    Shape shape = {};             ///< The shape of its output.
    std::vector<TensorSpec> tensors = {};

    [[nodiscard]] int64_t parameterCount() const;
};

/// A model's nodes, in the order of the forward pass. The last node gives the model's output.
struct LayerGraph {
    Shape inputShape;
    std::vector<GraphNode> nodes;

    /// Returns true if the samples are token ids, which go to an embedding as they are.
    [[nodiscard]] bool takesTokens() const { return nodes.front().spec.type == "embedding"; }
    [[nodiscard]] const Shape& outputShape() const { return nodes.back().shape; }
    /// Returns the shape that an entry of GraphNode::inputs has.
    [[nodiscard]] const Shape& shapeOfInput(int input) const {
        return input < 0 ? inputShape : nodes[static_cast<size_t>(input)].shape;
    }
    [[nodiscard]] int64_t parameterCount() const;
};

/// A Failure that is caused by one entry of `workload.model.layers`.
class LayerFailure : public Failure {
public:
    LayerFailure(size_t entry, Message reason) : Failure(std::move(reason)), layer(entry) {}

    size_t layer; ///< The index of that entry.
};

constexpr size_t maxGraphNodes = 10'000;
constexpr int64_t maxParameters = 100'000'000'000;

/// Expands `repeat` and resolves `inputs`, but infers no shapes, so it needs no data. Throws a LayerFailure.
LayerGraph connectLayers(const std::vector<LayerSpec>& layers);

/// Connects the layers, and infers every shape and tensor from the shape of one sample. Throws a LayerFailure.
LayerGraph inferGraph(const std::vector<LayerSpec>& layers, const Shape& sampleShape);

/// How the loss uses the labels.
enum class Target : uint8_t {
    Classes, ///< As class indices, for cross-entropy.
    OneHot,  ///< As class indices that are one-hot encoded, for the mean squared error.
    Values,  ///< As they are, for the mean squared error.
};

/// Decides how the loss uses the labels. `loss` is spelt as in the run file. Throws a LayerFailure if that loss cannot
/// compare the model's output with the labels.
Target matchTarget(const LayerGraph& graph, const std::string& loss, const Shape& labelShape, bool integerLabels);

} // namespace paceline
