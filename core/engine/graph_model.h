#pragma once

#include "core/engine/layers.h"
#include "core/engine/workload.h"

namespace paceline {

/// A built-in model: the tensors and the forward pass of a layer graph.
class GraphModel {
public:
    /// Draws the initial weights from the CPU's generator, so that they don't depend on the device.
    GraphModel(const LayerGraph& graph, at::Device device);

    [[nodiscard]] Tensor forward(const Tensor& input, bool training) const;

    /// In the order of their use.
    [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }
    [[nodiscard]] const NamedTensors& buffers() const { return buffers_; }
    /// Parameters and buffers under their state-dict names. They share memory with the model.
    [[nodiscard]] NamedTensors state() const;

private:
    struct Operation {
        LayerFunction run;
        std::vector<size_t> inputs;   ///< Slots: 0 is the sample, n + 1 the result of operation n.
        std::vector<size_t> released; ///< Slots that nothing later reads.
    };

    void poolBeforeRelu(const LayerGraph& graph);

    std::vector<Parameter> parameters_;
    NamedTensors buffers_;
    std::vector<Operation> operations_;
};

} // namespace paceline
