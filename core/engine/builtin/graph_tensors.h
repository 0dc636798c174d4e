#pragma once

#include "core/engine/common/workload.h"
#include "core/training/layers/layer_graph.h"

namespace paceline {

/// The tensors of a built-in model, or those of them that a rank holds.
class GraphTensors {
public:
    /// Gives the part of a tensor to hold, or nothing.
    using Chooser = std::function<Tensor(const Tensor& whole)>;

    explicit GraphTensors(at::Device device) : device_(device) {}

    /// Draws a node's initial weights, whole and from the CPU's generator, so that they depend on neither the device
    /// nor the layout. Returns what it holds of them, by their names within the node.
    NamedTensors add(const GraphNode& node, const Chooser& choose = {});
    void add(Parameter parameter) { parameters_.push_back(std::move(parameter)); }

    /// In the order of their use.
    [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }
    [[nodiscard]] const NamedTensors& buffers() const { return buffers_; }
    /// Parameters and buffers under their state-dict names. They share memory with the model.
    [[nodiscard]] NamedTensors state() const;

private:
    at::Device device_;
    std::vector<Parameter> parameters_;
    NamedTensors buffers_;
};

/// The whole model's state, with one value in memory for each tensor.
NamedTensors hollowState(const LayerGraph& graph);

} // namespace paceline
