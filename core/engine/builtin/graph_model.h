#pragma once

#include "core/engine/builtin/graph_tensors.h"
#include "core/engine/builtin/layers.h"

namespace paceline {

/// The forward pass of a whole layer graph.
class GraphModel {
public:
    GraphModel() = default;
    GraphModel(const LayerGraph& graph, GraphTensors& tensors);

    [[nodiscard]] Tensor forward(const Tensor& input, bool training) const;

private:
    struct Operation {
        LayerFunction run;
        std::vector<size_t> inputs;   ///< Slots: 0 is the sample, n + 1 the result of operation n.
        std::vector<size_t> released; ///< Slots that nothing later reads.
    };

    void poolBeforeRelu(const LayerGraph& graph);

    std::vector<Operation> operations_;
};

} // namespace paceline
