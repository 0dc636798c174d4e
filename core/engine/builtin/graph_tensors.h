#pragma once

#include "core/engine/common/workload.h"
#include "core/training/layers/layer_graph.h"

namespace paceline {

/// Creates and owns the parameters and buffers of a built-in model. Under model parallelism it has only those that this
/// rank holds.
class GraphTensors {
public:
    /// Returns the part of a tensor that this rank holds, or an undefined tensor if it holds none of it.
    using ShardSelector = std::function<Tensor(const Tensor& whole)>;

    explicit GraphTensors(at::Device device) : device_(device) {}

    /// Creates a node's tensors on the device, and returns them by their names within the node, such as "weight".
    ///
    /// Each tensor's initial values are drawn whole and from the CPU's generator, before `selectShard` is asked. So
    /// they depend neither on the device nor on how the model is partitioned.
    NamedTensors createFor(const GraphNode& node, const ShardSelector& selectShard = {});
    void addParameter(Parameter parameter) { parameters_.push_back(std::move(parameter)); }

    /// The parameters, in the order in which the forward pass uses them.
    [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }
    [[nodiscard]] const NamedTensors& buffers() const { return buffers_; }
    /// Returns the parameters and buffers under their state-dict names. They share memory with the model.
    [[nodiscard]] NamedTensors state() const;

private:
    at::Device device_;
    std::vector<Parameter> parameters_;
    NamedTensors buffers_;
};

/// Returns a state dict with the names, shapes and types of the whole model. It takes almost no memory, since each
/// tensor is a single zero that is expanded to its shape.
NamedTensors placeholderState(const LayerGraph& graph);

} // namespace paceline
