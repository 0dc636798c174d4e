#include "core/engine/layers.h"

#include "core/engine/batch_norm.h"

namespace paceline {
namespace {

using Inputs = const std::vector<Tensor>&;
using Unary = std::function<Tensor(const Tensor& input, bool training)>;

/// Undefined if the layer was made without it.
Tensor tensorOf(const NamedTensors& tensors, const std::string& name) {
    const auto found = tensors.find(name);
    return found == tensors.end() ? Tensor() : found->second;
}

struct WeightAndBias {
    WeightAndBias(const NamedTensors& tensors, const std::string& prefix)
        : weight(tensorOf(tensors, prefix + "weight")), bias(tensorOf(tensors, prefix + "bias")) {}
    Tensor weight;
    Tensor bias;
};

auto linearOf(const NamedTensors& tensors, const std::string& prefix) {
    return [own = WeightAndBias(tensors, prefix)](const Tensor& x) { return at::linear(x, own.weight, own.bias); };
}

auto layerNormOf(const NamedTensors& tensors, const std::string& prefix, const Shape& shape, double eps) {
    return [own = WeightAndBias(tensors, prefix), shape, eps](const Tensor& x) {
        return at::layer_norm(x, shape, own.weight, own.bias, eps);
    };
}

BatchNorm batchNormOf(const NamedTensors& tensors, const std::string& prefix, double momentum, double eps) {
    const auto own = [&](const char* name) { return tensorOf(tensors, prefix + name); };
    return {own("weight"), own("bias"), own("running_mean"), own("running_var"), own("num_batches_tracked"),
            momentum,      eps};
}

Unary residualBlock(const LayerSpec& spec, const NamedTensors& tensors) {
    const auto stage = [&](const std::string& conv, const std::string& norm, int64_t stride) -> Unary {
        return [weight = tensors.at(conv + "weight"), normalize = batchNormOf(tensors, norm, 0.1, 1e-5),
                stride](const Tensor& x, bool training) {
            return normalize(at::conv2d(x, weight, {}, stride, weight.size(2) / 2), training);
        };
    };
    const int64_t stride = spec.count("stride");
    const Unary shortcut =
        tensors.contains("downsample.0.weight") ? stage("downsample.0.", "downsample.1.", stride) : Unary();
    return [first = stage("conv1.", "bn1.", stride), second = stage("conv2.", "bn2.", 1), shortcut](const Tensor& x,
                                                                                                    bool training) {
        return second(first(x, training).relu_(), training).add_(shortcut ? shortcut(x, training) : x).relu_();
    };
}

Unary transformerBlock(const GraphNode& node, const NamedTensors& tensors) {
    const LayerSpec& spec = node.spec;
    const double dropout = spec.number("dropout");
    const auto attend = [project = linearOf(tensors, "self_attn.in_proj_"),
                         mix = linearOf(tensors, "self_attn.out_proj."), heads = spec.count("nhead"),
                         causal = spec.flag("is_causal"), dropout](const Tensor& x, bool training) {
        const std::vector<Tensor> parts = project(x).view({x.size(0), x.size(1), 3, heads, -1}).unbind(2);
        const Tensor attended =
            at::scaled_dot_product_attention(parts[0].transpose(1, 2), parts[1].transpose(1, 2),
                                             parts[2].transpose(1, 2), {}, training ? dropout : 0.0, causal);
        return at::dropout(mix(attended.transpose(1, 2).reshape(x.sizes())), dropout, training);
    };
    const auto feedForward = [widen = linearOf(tensors, "linear1."), narrow = linearOf(tensors, "linear2."),
                              gelu = std::get<std::string>(spec.value("activation")) == "gelu",
                              dropout](const Tensor& x, bool training) {
        const Tensor hidden = gelu ? at::gelu(widen(x)) : at::relu(widen(x));
        return at::dropout(narrow(at::dropout(hidden, dropout, training)), dropout, training);
    };
    const auto norm1 = layerNormOf(tensors, "norm1.", {node.shape.back()}, spec.number("layer_norm_eps"));
    const auto norm2 = layerNormOf(tensors, "norm2.", {node.shape.back()}, spec.number("layer_norm_eps"));
    if (spec.flag("norm_first")) {
        return [=](const Tensor& x, bool training) {
            const Tensor attended = x + attend(norm1(x), training);
            return attended + feedForward(norm2(attended), training);
        };
    }
    return [=](const Tensor& x, bool training) {
        const Tensor attended = norm1(x + attend(x, training));
        return norm2(attended + feedForward(attended, training));
    };
}

Unary windowLayer(const LayerSpec& spec, const NamedTensors& tensors) {
    const Shape kernel = spec.pair("kernel_size");
    const Shape stride = spec.pair("stride");
    const Shape padding = spec.pair("padding");
    if (spec.type == "max_pool") {
        return [=](const Tensor& x, bool) { return at::max_pool2d(x, kernel, stride, padding); };
    }
    if (spec.type == "avg_pool") {
        return [=](const Tensor& x, bool) { return at::avg_pool2d(x, kernel, stride, padding); };
    }
    return [own = WeightAndBias(tensors, ""), stride, padding, dilation = spec.pair("dilation"),
            groups = spec.count("groups")](const Tensor& x, bool) {
        return at::conv2d(x, own.weight, own.bias, stride, padding, dilation, groups);
    };
}

Unary unaryLayer(const GraphNode& node, const NamedTensors& tensors) {
    const LayerSpec& spec = node.spec;
    const std::string& type = spec.type;
    if (type == "linear") {
        return [linear = linearOf(tensors, "")](const Tensor& x, bool) { return linear(x); };
    }
    if (type == "conv2d" || type == "max_pool" || type == "avg_pool") {
        return windowLayer(spec, tensors);
    }
    if (type == "batch_norm") {
        return batchNormOf(tensors, "", spec.number("momentum"), spec.number("eps"));
    }
    if (type == "layer_norm") {
        return [norm = layerNormOf(tensors, "", std::get<Shape>(spec.value("normalized_shape")), spec.number("eps"))](
                   const Tensor& x, bool) { return norm(x); };
    }
    if (type == "relu") {
        return [](const Tensor& x, bool) { return at::relu(x); };
    }
    if (type == "gelu") {
        return [](const Tensor& x, bool) { return at::gelu(x); };
    }
    if (type == "dropout") {
        return [p = spec.number("p")](const Tensor& x, bool training) { return at::dropout(x, p, training); };
    }
    if (type == "flatten") {
        return [](const Tensor& x, bool) { return x.flatten(1); };
    }
    if (type == "embedding") {
        return [weight = tensors.at("weight")](const Tensor& x, bool) { return at::embedding(weight, x); };
    }
    if (type == "positional_embedding") {
        return [weight = tensors.at("weight")](const Tensor& x, bool) { return x + weight.narrow(0, 0, x.size(1)); };
    }
    if (type == "residual_block") {
        return residualBlock(spec, tensors);
    }
    TORCH_CHECK(type == "transformer_block", "unknown layer type ", type);
    return transformerBlock(node, tensors);
}

} // namespace

LayerFunction makeLayer(const GraphNode& node, const NamedTensors& tensors) {
    if (node.spec.type == "add") {
        return [](Inputs inputs, bool) { return std::accumulate(inputs.begin() + 1, inputs.end(), inputs.front()); };
    }
    if (node.spec.type == "concat") {
        return [dim = node.spec.count("dim")](Inputs inputs, bool) { return at::cat(inputs, dim); };
    }
    return [layer = unaryLayer(node, tensors)](Inputs inputs, bool training) { return layer(inputs[0], training); };
}

} // namespace paceline
