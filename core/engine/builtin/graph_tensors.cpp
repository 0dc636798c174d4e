#include "core/engine/builtin/graph_tensors.h"

namespace paceline {
namespace {

std::string stateDictName(const GraphNode& node, const TensorSpec& spec) {
    return node.prefix + "." + spec.name;
}

at::ScalarType scalarTypeOf(const TensorSpec& spec) {
    return spec.init == Init::Counter ? at::kLong : at::kFloat;
}

/// Initialises a tensor on the CPU with the random draws that PyTorch's module of the same kind makes.
Tensor initialTensor(const TensorSpec& spec) {
    Tensor tensor = at::zeros(spec.shape, scalarTypeOf(spec));
    switch (spec.init) {
    case Init::Uniform:
        return tensor.uniform_(-spec.bound, spec.bound);
    case Init::DrawnThenZero:
        // PyTorch draws these values before it zeroes them. The draw keeps the generator in step.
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

NamedTensors GraphTensors::createFor(const GraphNode& node, const ShardSelector& selectShard) {
    NamedTensors nodeTensors;
    for (const TensorSpec& spec : node.tensors) {
        const Tensor initial = selectShard ? selectShard(initialTensor(spec)) : initialTensor(spec);
        if (!initial.defined()) {
            continue;
        }
        // A convolution with channels-last weights gives channels-last results, so the layout spreads through the
        // model.
        const auto layout = spec.shape.size() == 4 ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous;
        const Tensor tensor = at::empty(initial.sizes(), initial.options().device(device_), layout).copy_(initial);
        nodeTensors[spec.name] = tensor;
        if (spec.trained) {
            parameters_.emplace_back(stateDictName(node, spec), tensor.requires_grad_());
        } else {
            buffers_[stateDictName(node, spec)] = tensor;
        }
    }
    return nodeTensors;
}

NamedTensors GraphTensors::state() const {
    NamedTensors state = buffers_;
    for (const Parameter& parameter : parameters_) {
        // The stand-in from emptyParameter() has no name, and is no part of the model.
        if (!parameter.name.empty()) {
            state[parameter.name] = parameter.tensor.detach();
        }
    }
    return state;
}

NamedTensors placeholderState(const LayerGraph& graph) {
    NamedTensors state;
    for (const GraphNode& node : graph.nodes) {
        for (const TensorSpec& spec : node.tensors) {
            state[stateDictName(node, spec)] = at::zeros({}, scalarTypeOf(spec)).expand(spec.shape);
        }
    }
    return state;
}

} // namespace paceline
