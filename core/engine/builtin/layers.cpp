#include "core/engine/builtin/layers.h"

#include "core/engine/builtin/batch_norm.h"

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

/// A transformer block's attention and its feed-forward part, up to their last products, for the heads and the columns
/// that `tensors` have.
Unary attentionOf(const LayerSpec& spec, const NamedTensors& tensors, int64_t heads) {
    return [project = linearOf(tensors, "self_attn.in_proj_"), heads, causal = spec.flag("is_causal"),
            dropout = spec.number("dropout")](const Tensor& x, bool training) {
        const std::vector<Tensor> parts = project(x).view({x.size(0), x.size(1), 3, heads, -1}).unbind(2);
        const Tensor attended =
            at::scaled_dot_product_attention(parts[0].transpose(1, 2), parts[1].transpose(1, 2),
                                             parts[2].transpose(1, 2), {}, training ? dropout : 0.0, causal);
        return attended.transpose(1, 2).flatten(2);
    };
}

Unary wideningOf(const LayerSpec& spec, const NamedTensors& tensors) {
    return [widen = linearOf(tensors, "linear1."), gelu = std::get<std::string>(spec.value("activation")) == "gelu",
            dropout = spec.number("dropout")](const Tensor& x, bool training) {
        return at::dropout(gelu ? at::gelu(widen(x)) : at::relu(widen(x)), dropout, training);
    };
}

auto blockNormOf(const GraphNode& node, const NamedTensors& tensors, bool first) {
    return layerNormOf(tensors, first ? "norm1." : "norm2.", {node.shape.back()}, node.spec.number("layer_norm_eps"));
}

std::string lastProductOf(bool first) {
    return first ? "self_attn.out_proj." : "linear2.";
}

Unary transformerBlock(const GraphNode& node, const NamedTensors& tensors) {
    const LayerSpec& spec = node.spec;
    const auto half = [&](bool first) {
        return [inner = first ? attentionOf(spec, tensors, spec.count("nhead")) : wideningOf(spec, tensors),
                last = linearOf(tensors, lastProductOf(first)), norm = blockNormOf(node, tensors, first),
                normFirst = spec.flag("norm_first"), dropout = spec.number("dropout")](const Tensor& x, bool training) {
            const Tensor sum = x + at::dropout(last(inner(normFirst ? norm(x) : x, training)), dropout, training);
            return normFirst ? sum : norm(sum);
        };
    };
    return [attend = half(true), feed = half(false)](const Tensor& x, bool training) {
        return feed(attend(x, training), training);
    };
}

/// For a value that several ranks hold whole. Generators draw other masks on other kinds of device, even on another
/// model of GPU, so this one is a hash of each element's place.
Tensor dropoutAlike(const Tensor& x, double share, const Pass& pass) {
    if (!pass.isTraining() || share == 0 || share == 1) {
        return at::dropout(x, share, pass.isTraining());
    }
    const Tensor bits = at::arange(x.numel(), x.options().dtype(at::kLong)).add_(static_cast<int64_t>(pass.key >> 2U));
    for (const uint64_t factor : {0x9e3779b97f4a7c15ULL, 0xbf58476d1ce4e5b9ULL}) {
        bits.mul_(static_cast<int64_t>(factor));
        bits.bitwise_xor_(bits.bitwise_right_shift(32).bitwise_and_(0xffffffffLL));
    }
    const Tensor kept = bits.bitwise_and_(0xffffffffLL).ge(static_cast<int64_t>(share * 0x1p32));
    return x * kept.view(x.sizes()).to(x.scalar_type()).div_(1 - share);
}

PieceFunction blockPiece(const GraphNode& node, const NamedTensors& tensors, Part part, int64_t holders) {
    const LayerSpec& spec = node.spec;
    const bool first = part <= Part::AfterAttention;
    const auto norm = blockNormOf(node, tensors, first);
    const WeightAndBias last(tensors, lastProductOf(first));
    if (part == Part::FirstNorm || part == Part::SecondNorm) {
        return [norm](Inputs inputs, const Pass&) { return norm(inputs[0]); };
    }
    if (part == Part::Attention || part == Part::FeedForward) {
        return [inner = first ? attentionOf(spec, tensors, spec.count("nhead") / holders) : wideningOf(spec, tensors),
                last](Inputs inputs, const Pass& pass) {
            return at::linear(inner(inputs[0], pass.isTraining()), last.weight);
        };
    }
    return [norm, last, normFirst = spec.flag("norm_first"), dropout = spec.number("dropout")](Inputs inputs,
                                                                                               const Pass& pass) {
        const Tensor sum = inputs[0] + dropoutAlike(inputs[1] + last.bias, dropout, pass);
        return normFirst ? sum : norm(sum);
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

PieceFunction makePiece(const GraphNode& node, const NamedTensors& tensors, Part part, int64_t holders) {
    const WeightAndBias own(tensors, "");
    if (part == Part::Row) {
        return [own](Inputs inputs, const Pass&) { return at::linear(inputs[0], own.weight); };
    }
    if (part == Part::RowBias) {
        return
            [own](Inputs inputs, const Pass&) { return own.bias.defined() ? inputs[0] + own.bias : inputs[0].alias(); };
    }
    if (part != Part::Whole && part != Part::Shard) {
        return blockPiece(node, tensors, part, holders);
    }
    if (part == Part::Whole && holders > 1 && node.spec.type == "dropout") {
        return
            [p = node.spec.number("p")](Inputs inputs, const Pass& pass) { return dropoutAlike(inputs[0], p, pass); };
    }
    return [layer = makeLayer(node, tensors)](Inputs inputs, const Pass& pass) {
        return layer(inputs, pass.isTraining());
    };
}

} // namespace paceline
