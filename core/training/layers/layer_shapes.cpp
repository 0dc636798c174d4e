#include "core/training/layers/layer_shapes.h"

#include <cmath>

namespace paceline {
namespace {

// In the functions below, `node.shape` starts as the shape of the input, and is changed into the shape of the output.

void requireImageInput(const GraphNode& node) {
    if (node.shape.size() != 3) {
        throw Failure(
            message("needs_image", "%1 needs channels x height x width, but gets %2. Put it before flatten or linear.")
                .arg(node.spec.type)
                .arg(shapeText(node.shape)));
    }
}

void requireSequenceInput(const GraphNode& node) {
    if (node.shape.size() != 2) {
        throw Failure(
            message("needs_sequence", "%1 needs length x features, but gets %2. Put it after embedding or linear.")
                .arg(node.spec.type)
                .arg(shapeText(node.shape)));
    }
}

/// An option such as in_features is inferred, but may also be written out, as in PyTorch. Then it must be right.
void checkInputSizeOption(const GraphNode& node, const std::string& option, int64_t actual) {
    if (node.spec.has(option) && node.spec.count(option) != actual) {
        throw Failure(message("input_size", "%1 is %2, but the input has %3. Correct it, or leave it out to infer it.")
                          .arg(option)
                          .arg(node.spec.count(option))
                          .arg(actual));
    }
}

void requireOptionDivides(const GraphNode& node, const std::string& option, int64_t total) {
    if (total % node.spec.count(option) != 0) {
        throw Failure(message("not_divisible", "%1 is %2, which does not divide %3. Choose a divisor.")
                          .arg(option)
                          .arg(node.spec.count(option))
                          .arg(total));
    }
}

/// Adds the tensors of a linear layer or a convolution. PyTorch draws both from a uniform distribution whose bound is
/// 1 / sqrt(fan_in).
void addWeightAndBias(GraphNode& node, const std::string& prefix, const Shape& weightShape, bool hasBias) {
    const int64_t fanIn = elementCount(Shape(weightShape.begin() + 1, weightShape.end()));
    const double bound = 1 / std::sqrt(static_cast<double>(fanIn));
    node.tensors.push_back({prefix + "weight", weightShape, Init::Uniform, bound});
    if (hasBias) {
        node.tensors.push_back({prefix + "bias", {weightShape.front()}, Init::Uniform, bound});
    }
}

/// Adds the affine parameters of a normalisation layer.
void addScaleAndShift(GraphNode& node, const std::string& prefix, const Shape& shape) {
    node.tensors.push_back({prefix + "weight", shape, Init::Ones});
    node.tensors.push_back({prefix + "bias", shape, Init::Zeros});
}

void addBatchNorm(GraphNode& node, const std::string& prefix, int64_t channels, bool affine) {
    if (affine) {
        addScaleAndShift(node, prefix, {channels});
    }
    node.tensors.push_back(
        {.name = prefix + "running_mean", .shape = {channels}, .init = Init::Zeros, .trained = false});
    node.tensors.push_back({.name = prefix + "running_var", .shape = {channels}, .init = Init::Ones, .trained = false});
    node.tensors.push_back({.name = prefix + "num_batches_tracked", .init = Init::Counter, .trained = false});
}

/// Computes the height and width after a convolution or a pooling. It also replaces a padding of "same" or "valid" by
/// numbers.
void applyKernelToShape(GraphNode& node, const Shape& dilation) {
    LayerSpec& spec = node.spec;
    const Shape kernel = spec.pair("kernel_size");
    const Shape stride = spec.pair("stride");
    const Shape dilatedKernel = {dilation[0] * (kernel[0] - 1) + 1, dilation[1] * (kernel[1] - 1) + 1};
    const OptionValue paddingOption = spec.value("padding");
    if (paddingOption == OptionValue(std::string("same"))) {
        if (dilatedKernel[0] % 2 == 0 || dilatedKernel[1] % 2 == 0 || stride != Shape{1, 1}) {
            throw Failure(message("padding_same", "padding: same needs an odd kernel and stride 1. Give a number."));
        }
        spec.options["padding"] = Shape{dilatedKernel[0] / 2, dilatedKernel[1] / 2};
    } else if (paddingOption == OptionValue(std::string("valid"))) {
        spec.options["padding"] = 0.0;
    }
    const Shape padding = spec.pair("padding");
    const Shape input = node.shape;
    for (size_t axis = 0; axis < 2; ++axis) {
        const int64_t slack = input[axis + 1] + 2 * padding[axis] - dilatedKernel[axis];
        if (slack < 0) {
            throw Failure(message("kernel_too_large", "A %1 kernel does not fit an input of %2. Shrink it or pad.")
                              .arg(shapeText(dilatedKernel))
                              .arg(shapeText(input)));
        }
        node.shape[axis + 1] = slack / stride[axis] + 1;
    }
}

void inferLinear(GraphNode& node) {
    checkInputSizeOption(node, "in_features", node.shape.back());
    addWeightAndBias(node, "", {node.spec.count("out_features"), node.shape.back()}, node.spec.flag("bias"));
    node.shape.back() = node.spec.count("out_features");
}

void inferConvolution(GraphNode& node) {
    requireImageInput(node);
    checkInputSizeOption(node, "in_channels", node.shape[0]);
    const int64_t channels = node.spec.count("out_channels");
    requireOptionDivides(node, "groups", node.shape[0]);
    requireOptionDivides(node, "groups", channels);
    const Shape kernel = node.spec.pair("kernel_size");
    addWeightAndBias(node, "", {channels, node.shape[0] / node.spec.count("groups"), kernel[0], kernel[1]},
                     node.spec.flag("bias"));
    applyKernelToShape(node, node.spec.pair("dilation"));
    node.shape[0] = channels;
}

void inferPool(GraphNode& node) {
    requireImageInput(node);
    const Shape kernel = node.spec.pair("kernel_size");
    node.spec.options.try_emplace("stride", kernel); // As in PyTorch, the stride defaults to the kernel size.
    applyKernelToShape(node, {1, 1});
    const Shape padding = node.spec.pair("padding");
    if (padding[0] > kernel[0] / 2 || padding[1] > kernel[1] / 2) {
        throw Failure(message("pool_padding", "A pool's padding may be at most half of its kernel. Lower it."));
    }
}

void inferBatchNorm(GraphNode& node) {
    checkInputSizeOption(node, "num_features", node.shape[0]);
    addBatchNorm(node, "", node.shape[0], node.spec.flag("affine"));
}

void inferLayerNorm(GraphNode& node) {
    // The option defaults to the last dimension, and a single number becomes a list.
    node.spec.options.try_emplace("normalized_shape", Shape{node.shape.back()});
    OptionValue& option = node.spec.options.at("normalized_shape");
    if (std::holds_alternative<double>(option)) {
        option = Shape{node.spec.count("normalized_shape")};
    }
    const Shape& sizes = std::get<Shape>(option);
    const bool endsInputShape =
        sizes.size() <= node.shape.size() && std::equal(sizes.rbegin(), sizes.rend(), node.shape.rbegin());
    if (!endsInputShape) {
        throw Failure(message("normalized_shape", "normalized_shape is %1, but must be the end of the input's %2.")
                          .arg(shapeText(sizes))
                          .arg(shapeText(node.shape)));
    }
    if (node.spec.flag("elementwise_affine")) {
        addScaleAndShift(node, "", sizes);
    }
}

void inferEmbedding(GraphNode& node) {
    if (node.inputs.front() >= 0) {
        throw Failure(message("embedding_first", "embedding takes the data's token numbers. Make it the first layer."));
    }
    const int64_t width = node.spec.count("embedding_dim");
    node.tensors.push_back({"weight", {node.spec.count("num_embeddings"), width}, Init::Normal});
    node.shape.push_back(width);
}

void inferPositionalEmbedding(GraphNode& node) {
    requireSequenceInput(node);
    const int64_t positions = node.spec.has("num_embeddings") ? node.spec.count("num_embeddings") : node.shape[0];
    // The table may be longer than the sequence, but not shorter.
    if (positions < node.shape[0]) {
        checkInputSizeOption(node, "num_embeddings", node.shape[0]);
    }
    node.tensors.push_back({"weight", {positions, node.shape[1]}, Init::Normal});
}

/// The block is torchvision's BasicBlock of ResNet.
void inferResidualBlock(GraphNode& node) {
    requireImageInput(node);
    const int64_t inChannels = node.shape[0];
    const int64_t outChannels = node.spec.has("out_channels") ? node.spec.count("out_channels") : inChannels;
    const int64_t stride = node.spec.count("stride");
    addWeightAndBias(node, "conv1.", {outChannels, inChannels, 3, 3}, false);
    addBatchNorm(node, "bn1.", outChannels, true);
    addWeightAndBias(node, "conv2.", {outChannels, outChannels, 3, 3}, false);
    addBatchNorm(node, "bn2.", outChannels, true);
    if (stride != 1 || inChannels != outChannels) {
        addWeightAndBias(node, "downsample.0.", {outChannels, inChannels, 1, 1}, false);
        addBatchNorm(node, "downsample.1.", outChannels, true);
    }
    node.shape = {outChannels, (node.shape[1] - 1) / stride + 1, (node.shape[2] - 1) / stride + 1};
}

/// The block is nn.TransformerEncoderLayer. Its tensors are listed in the order in which PyTorch draws them.
void inferTransformerBlock(GraphNode& node) {
    requireSequenceInput(node);
    const int64_t width = node.shape[1];
    const int64_t hidden = node.spec.count("dim_feedforward");
    checkInputSizeOption(node, "d_model", width);
    requireOptionDivides(node, "nhead", width);
    addWeightAndBias(node, "self_attn.out_proj.", {width, width}, true);
    node.tensors.back().init = Init::DrawnThenZero;
    // Xavier's bound is sqrt(6 / (fan_in + fan_out)), and the input projection goes from width to 3 x width.
    const double xavierBound = std::sqrt(6.0 / static_cast<double>(4 * width));
    node.tensors.push_back({"self_attn.in_proj_weight", {3 * width, width}, Init::Uniform, xavierBound});
    node.tensors.push_back({"self_attn.in_proj_bias", {3 * width}, Init::Zeros});
    addWeightAndBias(node, "linear1.", {hidden, width}, true);
    addWeightAndBias(node, "linear2.", {width, hidden}, true);
    addScaleAndShift(node, "norm1.", {width});
    addScaleAndShift(node, "norm2.", {width});
}

/// Returns the axis of `node.shape` that concat joins along. Its `dim` option also counts the batch dimension.
size_t concatAxis(const GraphNode& node) {
    const auto dimensions = static_cast<int64_t>(node.shape.size());
    int64_t dim = node.spec.count("dim");
    if (dim < 0) {
        dim += dimensions + 1;
    }
    if (dim < 1 || dim > dimensions) {
        throw Failure(message("concat_dim", "dim must be from 1 to %1 here; 0 is the batch.").arg(dimensions));
    }
    return static_cast<size_t>(dim - 1);
}

/// Infers add and concat. Their inputs must have the same shape, except along the axis of a concat.
void inferJoin(GraphNode& node, const std::vector<Shape>& inputs) {
    std::optional<size_t> axis;
    if (node.spec.type == "concat") {
        axis = concatAxis(node);
    }
    for (size_t i = 1; i < inputs.size(); ++i) {
        Shape other = inputs[i];
        if (axis && other.size() == node.shape.size()) {
            node.shape[*axis] += other[*axis];
            other[*axis] = node.shape[*axis];
        }
        if (other != node.shape) {
            throw Failure(message("join_shapes", "%1 cannot join %2 and %3. Make their sizes agree.")
                              .arg(node.spec.type)
                              .arg(shapeText(inputs[0]))
                              .arg(shapeText(inputs[i])));
        }
    }
}

} // namespace

void inferShapes(GraphNode& node, const std::vector<Shape>& inputs) {
    // A type that is not listed keeps the shape of its input, and has no tensors.
    static const std::map<std::string, void (*)(GraphNode&)> inferByType = {
        {"linear", inferLinear},
        {"conv2d", inferConvolution},
        {"max_pool", inferPool},
        {"avg_pool", inferPool},
        {"batch_norm", inferBatchNorm},
        {"layer_norm", inferLayerNorm},
        {"embedding", inferEmbedding},
        {"positional_embedding", inferPositionalEmbedding},
        {"residual_block", inferResidualBlock},
        {"transformer_block", inferTransformerBlock},
        {"flatten", [](GraphNode& flattened) { flattened.shape = {elementCount(flattened.shape)}; }},
    };
    node.shape = inputs.front();
    if (inputs.size() > 1) {
        inferJoin(node, inputs);
    } else if (inferByType.contains(node.spec.type)) {
        inferByType.at(node.spec.type)(node);
    }
}

} // namespace paceline
