#include "core/engine/builtin/layers.h"

#include "core/engine/builtin/batch_norm.h"

#include <numeric>

namespace paceline {
namespace {

using LayerInputs = const std::vector<Tensor>&;
/// The forward pass of a layer with one input.
using UnaryLayer = std::function<Tensor(const Tensor& input, bool training)>;

/// Returns an undefined tensor if the layer was made without it, as with `bias: false`.
Tensor optionalTensor(const NamedTensors& tensors, const std::string& name) {
    const auto found = tensors.find(name);
    return found == tensors.end() ? Tensor() : found->second;
}

/// The tensors `<prefix>weight` and `<prefix>bias` of a node. Either may be undefined.
struct WeightAndBias {
    WeightAndBias(const NamedTensors& tensors, const std::string& prefix)
        : weight(optionalTensor(tensors, prefix + "weight")), bias(optionalTensor(tensors, prefix + "bias")) {}
    Tensor weight;
    Tensor bias;
};

auto makeLinear(const NamedTensors& tensors, const std::string& prefix) {
    const WeightAndBias linear(tensors, prefix);
    return [linear](const Tensor& x) { return at::linear(x, linear.weight, linear.bias); };
}

auto makeLayerNorm(const NamedTensors& tensors, const std::string& prefix, const Shape& shape, double eps) {
    const WeightAndBias affine(tensors, prefix);
    return [affine, shape, eps](const Tensor& x) { return at::layer_norm(x, shape, affine.weight, affine.bias, eps); };
}

BatchNorm makeBatchNorm(const NamedTensors& tensors, const std::string& prefix, double momentum, double eps) {
    return {
        .weight = optionalTensor(tensors, prefix + "weight"),
        .bias = optionalTensor(tensors, prefix + "bias"),
        .runningMean = optionalTensor(tensors, prefix + "running_mean"),
        .runningVariance = optionalTensor(tensors, prefix + "running_var"),
        .batchesTracked = optionalTensor(tensors, prefix + "num_batches_tracked"),
        .momentum = momentum,
        .eps = eps,
    };
}

/// Makes conv2d, max_pool or avg_pool.
UnaryLayer makeConvolutionOrPooling(const LayerSpec& spec, const NamedTensors& tensors) {
    const Shape kernel = spec.pair("kernel_size");
    const Shape stride = spec.pair("stride");
    const Shape padding = spec.pair("padding");
    if (spec.type == "max_pool") {
        return [=](const Tensor& x, bool) { return at::max_pool2d(x, kernel, stride, padding); };
    }
    if (spec.type == "avg_pool") {
        return [=](const Tensor& x, bool) { return at::avg_pool2d(x, kernel, stride, padding); };
    }
    const WeightAndBias conv(tensors, "");
    const Shape dilation = spec.pair("dilation");
    const int64_t groups = spec.count("groups");
    return
        [=](const Tensor& x, bool) { return at::conv2d(x, conv.weight, conv.bias, stride, padding, dilation, groups); };
}

/// Makes a convolution without bias, padded by half its kernel, and a batch norm with PyTorch's defaults after it.
UnaryLayer makeConvBatchNorm(const NamedTensors& tensors, const std::string& convPrefix, const std::string& normPrefix,
                             int64_t stride) {
    const Tensor weight = tensors.at(convPrefix + "weight");
    const BatchNorm norm = makeBatchNorm(tensors, normPrefix, /*momentum=*/0.1, /*eps=*/1e-5);
    return [weight, norm, stride](const Tensor& x, bool training) {
        const int64_t padding = weight.size(2) / 2;
        return norm(at::conv2d(x, weight, /*bias=*/{}, stride, padding), training);
    };
}

/// Makes the BasicBlock of torchvision's ResNet.
UnaryLayer makeResidualBlock(const LayerSpec& spec, const NamedTensors& tensors) {
    const int64_t stride = spec.count("stride");
    const UnaryLayer first = makeConvBatchNorm(tensors, "conv1.", "bn1.", stride);
    const UnaryLayer second = makeConvBatchNorm(tensors, "conv2.", "bn2.", 1);
    UnaryLayer downsample;
    if (tensors.contains("downsample.0.weight")) {
        downsample = makeConvBatchNorm(tensors, "downsample.0.", "downsample.1.", stride);
    }
    return [first, second, downsample](const Tensor& x, bool training) {
        Tensor output = second(first(x, training).relu_(), training);
        const Tensor shortcut = downsample ? downsample(x, training) : x;
        output.add_(shortcut).relu_();
        return output;
    };
}

/// A transformer block is torch.nn.TransformerEncoderLayer. Both of its sublayers have the same form: a body, an output
/// projection, dropout and a residual connection, with a layer norm before or after all of that.
enum class Sublayer : uint8_t { Attention, FeedForward };

/// Makes self-attention up to its output projection, for as many heads as `tensors` has weights.
UnaryLayer makeAttentionBody(const LayerSpec& spec, const NamedTensors& tensors, int64_t heads) {
    const auto inProjection = makeLinear(tensors, "self_attn.in_proj_");
    const bool isCausal = spec.flag("is_causal");
    const double dropout = spec.number("dropout");
    return [inProjection, heads, isCausal, dropout](const Tensor& x, bool training) {
        // The query, the key and the value each have the shape (batch, sequence, heads, head size).
        const std::vector<Tensor> qkv = inProjection(x).view({x.size(0), x.size(1), 3, heads, -1}).unbind(2);
        const Tensor attended =
            at::scaled_dot_product_attention(qkv[0].transpose(1, 2), qkv[1].transpose(1, 2), qkv[2].transpose(1, 2),
                                             /*attn_mask=*/{}, training ? dropout : 0.0, isCausal);
        return attended.transpose(1, 2).flatten(2);
    };
}

/// Makes the feed-forward network up to its second linear layer, for as many hidden units as `tensors` has weights.
UnaryLayer makeFeedForwardBody(const LayerSpec& spec, const NamedTensors& tensors) {
    const auto linear = makeLinear(tensors, "linear1.");
    const bool usesGelu = std::get<std::string>(spec.value("activation")) == "gelu";
    const double dropout = spec.number("dropout");
    return [linear, usesGelu, dropout](const Tensor& x, bool training) {
        const Tensor hidden = usesGelu ? at::gelu(linear(x)) : at::relu(linear(x));
        return at::dropout(hidden, dropout, training);
    };
}

/// The body's heads or hidden units are split evenly between `groupSize` ranks.
UnaryLayer makeSublayerBody(const LayerSpec& spec, const NamedTensors& tensors, Sublayer sublayer, int64_t groupSize) {
    if (sublayer == Sublayer::Attention) {
        return makeAttentionBody(spec, tensors, spec.count("nhead") / groupSize);
    }
    return makeFeedForwardBody(spec, tensors);
}

auto makeSublayerNorm(const GraphNode& node, const NamedTensors& tensors, Sublayer sublayer) {
    const std::string prefix = sublayer == Sublayer::Attention ? "norm1." : "norm2.";
    return makeLayerNorm(tensors, prefix, {node.shape.back()}, node.spec.number("layer_norm_eps"));
}

std::string outputProjectionPrefix(Sublayer sublayer) {
    return sublayer == Sublayer::Attention ? "self_attn.out_proj." : "linear2.";
}

auto makeWholeSublayer(const GraphNode& node, const NamedTensors& tensors, Sublayer sublayer) {
    const UnaryLayer body = makeSublayerBody(node.spec, tensors, sublayer, /*groupSize=*/1);
    const auto projection = makeLinear(tensors, outputProjectionPrefix(sublayer));
    const auto norm = makeSublayerNorm(node, tensors, sublayer);
    const bool normFirst = node.spec.flag("norm_first");
    const double dropout = node.spec.number("dropout");
    return [body, projection, norm, normFirst, dropout](const Tensor& x, bool training) {
        const Tensor projected = projection(body(normFirst ? norm(x) : x, training));
        const Tensor sum = x + at::dropout(projected, dropout, training);
        return normFirst ? sum : norm(sum);
    };
}

UnaryLayer makeTransformerBlock(const GraphNode& node, const NamedTensors& tensors) {
    const auto attention = makeWholeSublayer(node, tensors, Sublayer::Attention);
    const auto feedForward = makeWholeSublayer(node, tensors, Sublayer::FeedForward);
    return [attention, feedForward](const Tensor& x, bool training) {
        return feedForward(attention(x, training), training);
    };
}

/// Dropout for a value of which several tensor-parallel ranks have a copy, so that all must drop the same elements.
///
/// PyTorch's generators draw different masks from one seed on different kinds of device, even on two models of GPU. So
/// this mask is a hash of the pass's key and each element's index, which integer arithmetic makes the same everywhere.
Tensor replicatedDropout(const Tensor& x, double probability, const Pass& pass) {
    const bool drawsNothing = !pass.isTraining() || probability == 0 || probability == 1;
    if (drawsNothing) {
        return at::dropout(x, probability, pass.isTraining());
    }
    constexpr std::array<uint64_t, 2> splitMixMultipliers = {0x9e3779b97f4a7c15ULL, 0xbf58476d1ce4e5b9ULL};
    constexpr int64_t low32Bits = 0xffffffffLL;
    // The shift keeps the sum of key and index within a signed 64-bit integer.
    const auto offset = static_cast<int64_t>(pass.key >> 2U);
    const Tensor hashes = at::arange(x.numel(), x.options().dtype(at::kLong)).add_(offset);
    for (const uint64_t multiplier : splitMixMultipliers) {
        hashes.mul_(static_cast<int64_t>(multiplier));
        hashes.bitwise_xor_(hashes.bitwise_right_shift(32).bitwise_and_(low32Bits));
    }
    const auto threshold = static_cast<int64_t>(probability * 0x1p32);
    const Tensor isKept = hashes.bitwise_and_(low32Bits).ge(threshold);
    return x * isKept.view(x.sizes()).to(x.scalar_type()).div_(1 - probability);
}

/// Makes one part of a transformer block under tensor parallelism, as in Megatron-LM. Each sublayer has up to three:
/// the norm if it comes first, this rank's share of the body and projection, and what follows the all-reduce of those
/// shares.
LayerOpFunction makeTransformerOp(const GraphNode& node, const NamedTensors& tensors, LayerPart part,
                                  int64_t groupSize) {
    const bool belongsToAttention =
        part == LayerPart::FirstNorm || part == LayerPart::Attention || part == LayerPart::AfterAttention;
    const Sublayer sublayer = belongsToAttention ? Sublayer::Attention : Sublayer::FeedForward;
    const auto norm = makeSublayerNorm(node, tensors, sublayer);
    const WeightAndBias projection(tensors, outputProjectionPrefix(sublayer));
    if (part == LayerPart::FirstNorm || part == LayerPart::SecondNorm) {
        return [norm](LayerInputs inputs, const Pass&) { return norm(inputs[0]); };
    }
    if (part == LayerPart::Attention || part == LayerPart::FeedForward) {
        // The projection's bias must be added only once, so it waits until after the all-reduce.
        const UnaryLayer body = makeSublayerBody(node.spec, tensors, sublayer, groupSize);
        return [body, projection](LayerInputs inputs, const Pass& pass) {
            return at::linear(body(inputs[0], pass.isTraining()), projection.weight);
        };
    }
    const bool normFirst = node.spec.flag("norm_first");
    const double dropout = node.spec.number("dropout");
    return [norm, projection, normFirst, dropout](LayerInputs inputs, const Pass& pass) {
        const Tensor& residual = inputs[0];
        const Tensor& allReduced = inputs[1];
        const Tensor sum = residual + replicatedDropout(allReduced + projection.bias, dropout, pass);
        return normFirst ? sum : norm(sum);
    };
}

UnaryLayer makeUnaryLayer(const GraphNode& node, const NamedTensors& tensors) {
    const LayerSpec& spec = node.spec;
    const std::string& type = spec.type;
    if (type == "linear") {
        return [linear = makeLinear(tensors, "")](const Tensor& x, bool) { return linear(x); };
    }
    if (type == "conv2d" || type == "max_pool" || type == "avg_pool") {
        return makeConvolutionOrPooling(spec, tensors);
    }
    if (type == "batch_norm") {
        return makeBatchNorm(tensors, "", spec.number("momentum"), spec.number("eps"));
    }
    if (type == "layer_norm") {
        const auto norm =
            makeLayerNorm(tensors, "", std::get<Shape>(spec.value("normalized_shape")), spec.number("eps"));
        return [norm](const Tensor& x, bool) { return norm(x); };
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
        return makeResidualBlock(spec, tensors);
    }
    TORCH_CHECK(type == "transformer_block", "unknown layer type ", type);
    return makeTransformerBlock(node, tensors);
}

} // namespace

LayerFunction makeLayer(const GraphNode& node, const NamedTensors& tensors) {
    if (node.spec.type == "add") {
        return
            [](LayerInputs inputs, bool) { return std::accumulate(inputs.begin() + 1, inputs.end(), inputs.front()); };
    }
    if (node.spec.type == "concat") {
        return [dim = node.spec.count("dim")](LayerInputs inputs, bool) { return at::cat(inputs, dim); };
    }
    const UnaryLayer layer = makeUnaryLayer(node, tensors);
    return [layer](LayerInputs inputs, bool training) { return layer(inputs[0], training); };
}

LayerOpFunction makeLayerOp(const GraphNode& node, const NamedTensors& tensors, LayerPart part, int64_t groupSize) {
    // A row-parallel linear layer has two parts: each rank's partial product, and the bias after their all-reduce.
    const WeightAndBias linear(tensors, "");
    if (part == LayerPart::Row) {
        return [linear](LayerInputs inputs, const Pass&) { return at::linear(inputs[0], linear.weight); };
    }
    if (part == LayerPart::RowBias) {
        return [linear](LayerInputs inputs, const Pass&) {
            return linear.bias.defined() ? inputs[0] + linear.bias : inputs[0].alias();
        };
    }
    if (part != LayerPart::Whole && part != LayerPart::Shard) {
        return makeTransformerOp(node, tensors, part, groupSize);
    }
    const bool isReplicated = part == LayerPart::Whole && groupSize > 1;
    if (isReplicated && node.spec.type == "dropout") {
        const double probability = node.spec.number("p");
        return [probability](LayerInputs inputs, const Pass& pass) {
            return replicatedDropout(inputs[0], probability, pass);
        };
    }
    // A column-parallel shard is the ordinary layer, with smaller tensors.
    const LayerFunction layer = makeLayer(node, tensors);
    return [layer](LayerInputs inputs, const Pass& pass) { return layer(inputs, pass.isTraining()); };
}

} // namespace paceline
