#include "core/engine/graph_model.h"

namespace paceline {
namespace {

Tensor initialTensor(const TensorSpec& spec) {
    Tensor tensor = at::zeros(spec.shape, spec.init == Init::Counter ? at::kLong : at::kFloat);
    switch (spec.init) {
    case Init::Uniform:
        return tensor.uniform_(-spec.bound, spec.bound);
    case Init::DrawnThenZero:
        return tensor.uniform_(-spec.bound, spec.bound).zero_();
    case Init::Normal:
        return tensor.normal_();
    case Init::Ones:
        return tensor.fill_(1);
    case Init::Zeros:
    case Init::Counter:
        break;
    }
    return tensor;
}

} // namespace

GraphModel::GraphModel(const LayerGraph& graph, at::Device device) {
    std::map<size_t, size_t> lastReader;
    for (const GraphNode& node : graph.nodes) {
        NamedTensors own;
        for (const TensorSpec& spec : node.tensors) {
            // A convolution with channels-last weights gives channels-last results, so the layout spreads from here.
            const auto layout = spec.shape.size() == 4 ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous;
            Tensor tensor = initialTensor(spec);
            tensor = at::empty(spec.shape, tensor.options().device(device), layout).copy_(tensor);
            own[spec.name] = tensor;
            if (spec.trained) {
                parameters_.push_back({node.prefix + "." + spec.name, tensor.requires_grad_()});
            } else {
                buffers_[node.prefix + "." + spec.name] = tensor;
            }
        }
        Operation operation{makeLayer(node, own), {}, {}};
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

NamedTensors GraphModel::state() const {
    NamedTensors state = buffers_;
    for (const Parameter& parameter : parameters_) {
        state[parameter.name] = parameter.tensor.detach();
    }
    return state;
}

} // namespace paceline
