#include "core/training/layers/layer_shapes.h"

#include <cmath>

namespace paceline {
namespace {

void needDimensions(const GraphNode& node, size_t count) {
    if (node.shape.size() == count) {
        return;
    }
    Message reason =
        count == 3
            ? message("needs_image",
                      "%1 needs channels x height x width, but gets %2. Put it before flatten or linear.")
            : message("needs_sequence", "%1 needs length x features, but gets %2. Put it after embedding or linear.");
    throw Failure(std::move(reason).arg(node.spec.type).arg(shapeText(node.shape)));
}

/// Input sizes are inferred, but may be written out as in PyTorch; then they must be right.
void confirmSize(const GraphNode& node, const std::string& option, int64_t actual) {
    if (node.spec.has(option) && node.spec.count(option) != actual) {
        throw Failure(message("input_size", "%1 is %2, but the input has %3. Correct it, or leave it out to infer it.")
                          .arg(option)
                          .arg(node.spec.count(option))
                          .arg(actual));
    }
}

void needDivisor(const GraphNode& node, const std::string& option, int64_t total) {
    if (total % node.spec.count(option) != 0) {
        throw Failure(message("not_divisible", "%1 is %2, which does not divide %3. Choose a divisor.")
                          .arg(option)
                          .arg(node.spec.count(option))
                          .arg(total));
    }
}

void addWeights(GraphNode& node, const std::string& prefix, const Shape& shape, bool bias) {
    const double bound = 1 / std::sqrt(static_cast<double>(elementCount(Shape(shape.begin() + 1, shape.end()))));
    node.tensors.push_back({prefix + "weight", shape, Init::Uniform, bound});
    if (bias) {
        node.tensors.push_back({prefix + "bias", {shape.front()}, Init::Uniform, bound});
    }
}

void addScaleAndShift(GraphNode& node, const std::string& prefix, const Shape& shape) {
    node.tensors.push_back({prefix + "weight", shape, Init::Ones});
    node.tensors.push_back({prefix + "bias", shape, Init::Zeros});
}

void addBatchNorm(GraphNode& node, const std::string& prefix, int64_t channels, bool affine) {
    if (affine) {
        addScaleAndShift(node, prefix, {channels});
    }
    node.tensors.push_back({prefix + "running_mean", {channels}, Init::Zeros, 0, false});
    node.tensors.push_back({prefix + "running_var", {channels}, Init::Ones, 0, false});
    node.tensors.push_back({prefix + "num_batches_tracked", {}, Init::Counter, 0, false});
}

/// Applies a sliding window to height and width, and turns a padding given by name into numbers.
void slideWindow(GraphNode& node, const Shape& dilation) {
    LayerSpec& spec = node.spec;
    const Shape kernel = spec.pair("kernel_size");
    const Shape stride = spec.pair("stride");
    const Shape reach = {dilation[0] * (kernel[0] - 1) + 1, dilation[1] * (kernel[1] - 1) + 1};
    if (spec.value("padding") == OptionValue(std::string("same"))) {
        if (reach[0] % 2 == 0 || reach[1] % 2 == 0 || stride != Shape{1, 1}) {
            throw Failure(message("padding_same", "padding: same needs an odd kernel and stride 1. Give a number."));
        }
        spec.options["padding"] = Shape{reach[0] / 2, reach[1] / 2};
    } else if (spec.value("padding") == OptionValue(std::string("valid"))) {
        spec.options["padding"] = 0.0;
    }
    const Shape padding = spec.pair("padding");
    const Shape input = node.shape;
    for (size_t axis = 0; axis < 2; ++axis) {
        const int64_t room = input[axis + 1] + 2 * padding[axis] - reach[axis];
        if (room < 0) {
            throw Failure(message("kernel_too_large", "A %1 kernel does not fit an input of %2. Shrink it or pad.")
                              .arg(shapeText(reach))
                              .arg(shapeText(input)));
        }
        node.shape[axis + 1] = room / stride[axis] + 1;
    }
}

void inferLinear(GraphNode& node) {
    confirmSize(node, "in_features", node.shape.back());
    addWeights(node, "", {node.spec.count("out_features"), node.shape.back()}, node.spec.flag("bias"));
    node.shape.back() = node.spec.count("out_features");
}

void inferConvolution(GraphNode& node) {
    needDimensions(node, 3);
    confirmSize(node, "in_channels", node.shape[0]);
    const int64_t channels = node.spec.count("out_channels");
    needDivisor(node, "groups", node.shape[0]);
    needDivisor(node, "groups", channels);
    const Shape kernel = node.spec.pair("kernel_size");
    addWeights(node, "", {channels, node.shape[0] / node.spec.count("groups"), kernel[0], kernel[1]},
               node.spec.flag("bias"));
    slideWindow(node, node.spec.pair("dilation"));
    node.shape[0] = channels;
}

void inferPool(GraphNode& node) {
    needDimensions(node, 3);
    const Shape kernel = node.spec.pair("kernel_size");
    node.spec.options.try_emplace("stride", kernel);
    slideWindow(node, {1, 1});
    const Shape padding = node.spec.pair("padding");
    if (padding[0] > kernel[0] / 2 || padding[1] > kernel[1] / 2) {
        throw Failure(message("pool_padding", "A pool's padding may be at most half of its kernel. Lower it."));
    }
}

void inferBatchNorm(GraphNode& node) {
    confirmSize(node, "num_features", node.shape[0]);
    addBatchNorm(node, "", node.shape[0], node.spec.flag("affine"));
}

void inferLayerNorm(GraphNode& node) {
    OptionValue& given = node.spec.options.try_emplace("normalized_shape", Shape{node.shape.back()}).first->second;
    if (std::holds_alternative<double>(given)) {
        given = Shape{node.spec.count("normalized_shape")};
    }
    const Shape& sizes = std::get<Shape>(given);
    if (sizes.size() > node.shape.size() || !std::equal(sizes.rbegin(), sizes.rend(), node.shape.rbegin())) {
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

void inferPositions(GraphNode& node) {
    needDimensions(node, 2);
    const int64_t places = node.spec.has("num_embeddings") ? node.spec.count("num_embeddings") : node.shape[0];
    if (places < node.shape[0]) {
        confirmSize(node, "num_embeddings", node.shape[0]);
    }
    node.tensors.push_back({"weight", {places, node.shape[1]}, Init::Normal});
}

void inferResidualBlock(GraphNode& node) {
    needDimensions(node, 3);
    const int64_t from = node.shape[0];
    const int64_t to = node.spec.has("out_channels") ? node.spec.count("out_channels") : from;
    const int64_t stride = node.spec.count("stride");
    addWeights(node, "conv1.", {to, from, 3, 3}, false);
    addBatchNorm(node, "bn1.", to, true);
    addWeights(node, "conv2.", {to, to, 3, 3}, false);
    addBatchNorm(node, "bn2.", to, true);
    if (stride != 1 || from != to) {
        addWeights(node, "downsample.0.", {to, from, 1, 1}, false);
        addBatchNorm(node, "downsample.1.", to, true);
    }
    node.shape = {to, (node.shape[1] - 1) / stride + 1, (node.shape[2] - 1) / stride + 1};
}

void inferTransformerBlock(GraphNode& node) {
    needDimensions(node, 2);
    const int64_t width = node.shape[1];
    const int64_t hidden = node.spec.count("dim_feedforward");
    confirmSize(node, "d_model", width);
    needDivisor(node, "nhead", width);
    addWeights(node, "self_attn.out_proj.", {width, width}, true);
    node.tensors.back().init = Init::DrawnThenZero;
    const double xavier = std::sqrt(6.0 / static_cast<double>(4 * width));
    node.tensors.push_back({"self_attn.in_proj_weight", {3 * width, width}, Init::Uniform, xavier});
    node.tensors.push_back({"self_attn.in_proj_bias", {3 * width}, Init::Zeros});
    addWeights(node, "linear1.", {hidden, width}, true);
    addWeights(node, "linear2.", {width, hidden}, true);
    addScaleAndShift(node, "norm1.", {width});
    addScaleAndShift(node, "norm2.", {width});
}

void inferJoin(GraphNode& node, const std::vector<Shape>& inputs) {
    std::optional<size_t> axis;
    if (node.spec.type == "concat") {
        const auto dimensions = static_cast<int64_t>(node.shape.size());
        const int64_t given = node.spec.count("dim");
        const int64_t dim = given < 0 ? given + dimensions + 1 : given;
        if (dim < 1 || dim > dimensions) {
            throw Failure(message("concat_dim", "dim must be from 1 to %1 here; 0 is the batch.").arg(dimensions));
        }
        axis = static_cast<size_t>(dim - 1);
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

void inferNode(GraphNode& node, const std::vector<Shape>& inputs) {
    static const std::map<std::string, void (*)(GraphNode&)> rules = {
        {"linear", inferLinear},
        {"conv2d", inferConvolution},
        {"max_pool", inferPool},
        {"avg_pool", inferPool},
        {"batch_norm", inferBatchNorm},
        {"layer_norm", inferLayerNorm},
        {"embedding", inferEmbedding},
        {"positional_embedding", inferPositions},
        {"residual_block", inferResidualBlock},
        {"transformer_block", inferTransformerBlock},
        {"flatten", [](GraphNode& flat) { flat.shape = {elementCount(flat.shape)}; }},
    };
    node.shape = inputs.front();
    if (inputs.size() > 1) {
        inferJoin(node, inputs);
    } else if (const auto rule = rules.find(node.spec.type); rule != rules.end()) {
        rule->second(node);
    }
}

} // namespace paceline
