#pragma once

#include "core/engine/builtin/graph_tensors.h"
#include "core/engine/builtin/layers.h"

namespace paceline {

/// The forward pass of a whole built-in model on one rank. It runs the layers of the graph in their order, and drops
/// each intermediate result after its last use.
class GraphModel {
public:
    GraphModel() = default;
    /// Creates the layers' parameters and buffers in `tensors`.
    GraphModel(const LayerGraph& graph, GraphTensors& tensors);

    [[nodiscard]] Tensor forward(const Tensor& input, bool training) const;

private:
    /// One node of the graph. Values are kept in slots: slot 0 has the model's input, and slot n + 1 the output of
    /// layer n.
    struct Layer {
        LayerFunction run = {};
        std::vector<size_t> inputSlots = {};
        std::vector<size_t> releasedSlots = {}; ///< The input slots that no later layer reads.
    };

    void movePoolingBeforeRelu(const LayerGraph& graph);

    std::vector<Layer> layers_;
};

} // namespace paceline
