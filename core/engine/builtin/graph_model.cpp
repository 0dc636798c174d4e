#include "core/engine/builtin/graph_model.h"

namespace paceline {

GraphModel::GraphModel(const LayerGraph& graph, GraphTensors& tensors) {
    std::map<size_t, size_t> lastReaderOfSlot;
    for (const GraphNode& node : graph.nodes) {
        Layer layer{.run = makeLayer(node, tensors.createFor(node))};
        for (const int input : node.inputs) {
            // The graph calls the model's input -1.
            const size_t slot = static_cast<size_t>(input) + 1;
            layer.inputSlots.push_back(slot);
            lastReaderOfSlot[slot] = layers_.size();
        }
        layers_.push_back(std::move(layer));
    }
    for (const auto& [slot, reader] : lastReaderOfSlot) {
        layers_[reader].releasedSlots.push_back(slot);
    }
    movePoolingBeforeRelu(graph);
}

/// Swaps each relu with a max_pool that directly follows it and is its only reader. The two commute, in value and in
/// gradient, and pooling first leaves relu a fraction of the work.
void GraphModel::movePoolingBeforeRelu(const LayerGraph& graph) {
    for (size_t index = 1; index < layers_.size(); ++index) {
        const size_t previousOutputSlot = index;
        const bool isOnlyReader = layers_[index].releasedSlots == std::vector<size_t>{previousOutputSlot};
        const bool poolsRelu = graph.nodes[index - 1].spec.type == "relu" && graph.nodes[index].spec.type == "max_pool";
        if (isOnlyReader && poolsRelu) {
            std::swap(layers_[index - 1].run, layers_[index].run);
        }
    }
}

Tensor GraphModel::forward(const Tensor& input, bool training) const {
    std::vector<Tensor> slots = {input};
    slots.reserve(layers_.size() + 1);
    std::vector<Tensor> inputs;
    for (const Layer& layer : layers_) {
        inputs.clear();
        for (const size_t slot : layer.inputSlots) {
            inputs.push_back(slots[slot]);
        }
        for (const size_t slot : layer.releasedSlots) {
            slots[slot].reset();
        }
        slots.push_back(layer.run(inputs, training));
    }
    return slots.back();
}

} // namespace paceline
