#include "core/training/parallel/model_outline.h"

#include <tuple>

namespace paceline {
namespace {

/// An elementwise operation is bound by memory bandwidth. One value takes it as long as this many FLOPs of a matrix
/// product.
constexpr double flopsPerElementwiseValue = 10;

double estimateLayerFlops(const GraphNode& node, const PlanNode& outlined) {
    if (outlined.splitting == Splitting::Block) {
        return BlockFlops(outlined).total();
    }
    const auto outputs = static_cast<double>(elementCount(node.shape));
    double flops = flopsPerElementwiseValue * outputs;
    for (const TensorSpec& tensor : node.tensors) {
        const bool isConvolutionWeight = tensor.shape.size() == 4;
        const bool isLinearWeight = outlined.splitting == Splitting::Linear && tensor.shape.size() == 2;
        if (isConvolutionWeight || isLinearWeight) {
            // Each output takes a multiplication and an addition for each weight of its own feature or channel.
            flops += 2 * outputs * static_cast<double>(elementCount(tensor.shape)) /
                     static_cast<double>(tensor.shape.front());
        }
    }
    return flops;
}

/// Estimates how many floats autograd saves for one sample. A layer's output is saved for the next layer's backward
/// pass, and a block also saves the outputs of its inner layers.
int64_t estimateSavedValues(const GraphNode& node) {
    const int64_t outputs = elementCount(node.shape);
    const std::string& type = node.spec.type;
    if (type == "transformer_block") {
        const int64_t length = node.shape[0];
        const int64_t hiddenValues = elementCount({length, node.spec.count("dim_feedforward")});
        const int64_t attentionWeights = elementCount({node.spec.count("nhead"), length, length});
        int64_t values = 8 * outputs + 2 * hiddenValues;
        if (node.spec.number("dropout") > 0) {
            values += 2 * outputs + hiddenValues + 3 * attentionWeights;
        }
        return values;
    }
    if (type == "residual_block") {
        return 4 * outputs;
    }
    if (type == "max_pool") {
        return 3 * outputs; // Each output also has a 64-bit index.
    }
    if (type == "flatten") {
        return 0; // Its output is a view.
    }
    return outputs;
}

void describeSplitting(const GraphNode& node, PlanNode& outlined) {
    const LayerSpec& spec = node.spec;
    if (spec.type == "linear") {
        outlined.splitting = Splitting::Linear;
        outlined.inFeatures = node.tensors.front().shape.back();
    } else if (spec.type == "transformer_block") {
        outlined.splitting = Splitting::Block;
        outlined.heads = spec.count("nhead");
        outlined.hidden = spec.count("dim_feedforward");
        outlined.normFirst = spec.flag("norm_first");
    } else if (spec.isElementwise()) {
        outlined.splitting = Splitting::Elementwise;
    }
}

PlanNode outlineGraphNode(const GraphNode& node, int index, bool inputHasGradient) {
    constexpr int64_t floatBytes = 4;
    constexpr int64_t counterBytes = 8;
    PlanNode outlined{.name = node.prefix,
                      .type = node.spec.type,
                      .keys = {std::to_string(index), node.prefix},
                      .inputs = node.inputs,
                      .shape = node.shape};
    if (!node.spec.name.empty()) {
        outlined.keys.push_back(node.spec.name);
    }
    for (const TensorSpec& tensor : node.tensors) {
        const int64_t values = elementCount(tensor.shape);
        outlined.tensors.push_back({.name = node.prefix + "." + tensor.name,
                                    .values = values,
                                    .bytes = values * (tensor.init == Init::Counter ? counterBytes : floatBytes),
                                    .trained = tensor.trained});
    }
    outlined.hasGradient = inputHasGradient || outlined.trainedValues() > 0;
    describeSplitting(node, outlined);
    outlined.flops = estimateLayerFlops(node, outlined);
    outlined.savedActivationBytes = floatBytes * estimateSavedValues(node);
    return outlined;
}

} // namespace

int64_t PlanNode::trainedValues() const {
    int64_t values = 0;
    for (const PlanTensor& tensor : tensors) {
        if (tensor.trained) {
            values += tensor.values;
        }
    }
    return values;
}

int64_t PlanNode::trainedBytes() const {
    int64_t bytes = 0;
    for (const PlanTensor& tensor : tensors) {
        if (tensor.trained) {
            bytes += tensor.bytes;
        }
    }
    return bytes;
}

int64_t PlanNode::outputBytes() const {
    return elementCount(shape) * dtypeBytes(dtype);
}

int64_t dtypeBytes(const std::string& dtype) {
    if (dtype.ends_with("64")) {
        return 8;
    }
    if (dtype.ends_with("32")) {
        return 4;
    }
    return dtype.ends_with("16") ? 2 : 1;
}

BlockFlops::BlockFlops(const PlanNode& block) {
    const auto length = static_cast<double>(block.shape[0]);
    const auto width = static_cast<double>(block.shape[1]);
    // Attention has four projections of width x width, and two products of length x length.
    attention = length * width * (8 * width + 4 * length);
    // The feed-forward network has two linear layers and an activation.
    feedForward = length * static_cast<double>(block.hidden) * (4 * width + flopsPerElementwiseValue);
    // Each half has a norm, a dropout and a residual connection.
    rest = length * width * 6 * flopsPerElementwiseValue;
}

ModelOutline outlineOf(const LayerGraph& graph) {
    // Two nodes cost the same if they agree in type, options, input shape, output shape and the input's need of a
    // gradient.
    using CostKey = std::tuple<std::string, std::map<std::string, OptionValue>, Shape, Shape, bool>;
    std::map<CostKey, int> firstNodeByCost;
    ModelOutline outline{.inputShape = graph.inputShape};
    for (const GraphNode& node : graph.nodes) {
        const auto index = static_cast<int>(outline.nodes.size());
        const bool inputHasGradient = std::ranges::any_of(node.inputs, [&](int input) {
            return input >= 0 && outline.nodes[static_cast<size_t>(input)].hasGradient;
        });
        PlanNode outlined = outlineGraphNode(node, index, inputHasGradient);

        const CostKey costKey{node.spec.type, node.spec.options, graph.shapeOfInput(node.inputs.front()), node.shape,
                              inputHasGradient};
        const int firstEqualNode = firstNodeByCost.try_emplace(costKey, index).first->second;
        // The first node also loads the batch and the last also computes the loss, so no other node costs the same.
        const bool isLast = &node == &graph.nodes.back();
        if (firstEqualNode != index && firstEqualNode != 0 && !isLast) {
            outlined.sameCostAs = firstEqualNode;
        }
        outline.nodes.push_back(std::move(outlined));
    }
    return outline;
}

} // namespace paceline
