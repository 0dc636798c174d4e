#pragma once

#include "core/base/message.h"
#include "core/training/layers/layer_spec.h"

namespace paceline {

/// How a tensor starts. The draws are PyTorch's, in its order, so a seed gives the weights that PyTorch gives.
enum class Init : uint8_t { Uniform, DrawnThenZero, Normal, Zeros, Ones, Counter };

struct TensorSpec {
    std::string name; ///< Within its layer, as in PyTorch's module of the same kind.
    Shape shape;
    Init init = Init::Zeros;
    double bound = 0; ///< Of a uniform draw.
    bool trained = true;
};

/// A layer with its sizes worked out. Shapes leave out the batch.
struct GraphNode {
    LayerSpec spec;          ///< With inferred options filled in.
    size_t layer = 0;        ///< Its entry in the run file; `repeat` gives several nodes the same one.
    std::string prefix;      ///< Of its state-dict names: its name, else its index as in nn.Sequential.
    std::vector<int> inputs; ///< Earlier nodes; -1 is the sample.
    Shape shape;
    std::vector<TensorSpec> tensors;

    [[nodiscard]] int64_t parameterCount() const;
};

struct LayerGraph {
    Shape inputShape;
    std::vector<GraphNode> nodes;

    /// True if the samples are token numbers, which go to an embedding as they are.
    [[nodiscard]] bool takesTokens() const { return nodes.front().spec.type == "embedding"; }
    [[nodiscard]] const Shape& outputShape() const { return nodes.back().shape; }
    [[nodiscard]] int64_t parameterCount() const;
};

/// A Failure that one entry of the layer list is to blame for.
class LayerFailure : public Failure {
public:
    LayerFailure(size_t entry, Message reason) : Failure(std::move(reason)), layer(entry) {}
    size_t layer;
};

constexpr size_t mostGraphNodes = 10'000;
constexpr int64_t mostParameters = 100'000'000'000;

/// Expands `repeat` and resolves `inputs`. Needs no data; throws LayerFailure.
LayerGraph connectLayers(const std::vector<LayerSpec>& layers);

/// Connects the layers and works out every shape and tensor; throws LayerFailure.
LayerGraph inferGraph(const std::vector<LayerSpec>& layers, const Shape& sampleShape);

/// What the labels are to the loss.
enum class Target : uint8_t { Classes, OneHot, Values };

/// Throws LayerFailure if the model's output and the labels don't fit together under `loss`.
Target matchTarget(const LayerGraph& graph, const std::string& loss, const Shape& labelShape, bool integerLabels);

} // namespace paceline
