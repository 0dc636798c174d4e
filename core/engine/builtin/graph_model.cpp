#include "core/engine/builtin/graph_model.h"

namespace paceline {

GraphModel::GraphModel(const LayerGraph& graph, GraphTensors& tensors) {
    std::map<size_t, size_t> lastReader;
    for (const GraphNode& node : graph.nodes) {
        Operation operation{makeLayer(node, tensors.add(node)), {}, {}};
        for (const int input : node.inputs) {
            operation.inputs.push_back(static_cast<size_t>(input) + 1);
            lastReader[operation.inputs.back()] = operations_.size();
        }
        operations_.push_back(std::move(operation));
    }
    for (const auto& [slot, reader] : lastReader) {
        operations_[reader].released.push_back(slot);
    }
    poolBeforeRelu(graph);
}

/// relu and max_pool commute, in value and in gradient, and pooling first leaves relu a fraction of the work.
void GraphModel::poolBeforeRelu(const LayerGraph& graph) {
    for (size_t next = 1; next < operations_.size(); ++next) {
        const bool onlyReader = operations_[next].released == std::vector<size_t>{next};
        if (onlyReader && graph.nodes[next - 1].spec.type == "relu" && graph.nodes[next].spec.type == "max_pool") {
            std::swap(operations_[next - 1].run, operations_[next].run);
        }
    }
}

Tensor GraphModel::forward(const Tensor& input, bool training) const {
    std::vector<Tensor> slots = {input};
    slots.reserve(operations_.size() + 1);
    std::vector<Tensor> inputs;
    for (const Operation& operation : operations_) {
        inputs.clear();
        for (const size_t slot : operation.inputs) {
            inputs.push_back(slots[slot]);
        }
        for (const size_t slot : operation.released) {
            slots[slot].reset();
        }
        slots.push_back(operation.run(inputs, training));
    }
    return slots.back();
}

} // namespace paceline
