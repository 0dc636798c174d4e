#include "core/engine/builtin/graph_tensors.h"

namespace paceline {
namespace {

at::ScalarType typeOf(const TensorSpec& spec) {
    return spec.init == Init::Counter ? at::kLong : at::kFloat;
}

Tensor initialTensor(const TensorSpec& spec) {
    Tensor tensor = at::zeros(spec.shape, typeOf(spec));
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

NamedTensors GraphTensors::add(const GraphNode& node, const Chooser& choose) {
    NamedTensors own;
    for (const TensorSpec& spec : node.tensors) {
        const std::string name = node.prefix + "." + spec.name;
        Tensor tensor = choose ? choose(initialTensor(spec)) : initialTensor(spec);
        if (!tensor.defined()) {
            continue;
        }
        // A convolution with channels-last weights gives channels-last results, so the layout spreads from here.
        const auto layout = spec.shape.size() == 4 ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous;
        own[spec.name] = tensor = at::empty(tensor.sizes(), tensor.options().device(device_), layout).copy_(tensor);
        if (spec.trained) {
            parameters_.emplace_back(name, tensor.requires_grad_());
        } else {
            buffers_[name] = tensor;
        }
    }
    return own;
}

NamedTensors GraphTensors::state() const {
    NamedTensors state = buffers_;
    for (const Parameter& parameter : parameters_) {
        if (!parameter.name.empty()) {
            state[parameter.name] = parameter.tensor.detach();
        }
    }
    return state;
}

NamedTensors hollowState(const LayerGraph& graph) {
    NamedTensors state;
    for (const GraphNode& node : graph.nodes) {
        for (const TensorSpec& spec : node.tensors) {
            state[node.prefix + "." + spec.name] = at::zeros({}, typeOf(spec)).expand(spec.shape);
        }
    }
    return state;
}

} // namespace paceline
