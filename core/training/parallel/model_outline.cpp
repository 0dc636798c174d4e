#include "core/training/parallel/model_outline.h"

namespace paceline {
namespace {

/// Memory bounds a pass over the values, which then takes as long as many operations of a matrix product.
constexpr double flopsPerPass = 10;

double flopsOf(const GraphNode& node, const PlanNode& outlined) {
    const auto outputs = static_cast<double>(elementCount(node.shape));
    if (outlined.splitting == Splitting::Block) {
        return BlockFlops(outlined).total();
    }
    double flops = flopsPerPass * outputs;
    const bool multiplies = outlined.splitting == Splitting::Linear;
    for (const TensorSpec& tensor : node.tensors) {
        if (tensor.shape.size() == 4 || (multiplies && tensor.shape.size() == 2)) {
            flops += 2 * outputs * static_cast<double>(elementCount(tensor.shape)) /
                     static_cast<double>(tensor.shape.front());
        }
    }
    return flops;
}

/// A layer keeps its result for the next one's backward pass, and a block those of its inner layers too.
int64_t keptValues(const GraphNode& node) {
    const int64_t outputs = elementCount(node.shape);
    if (node.spec.type == "transformer_block") {
        const int64_t length = node.shape[0];
        const int64_t hidden = elementCount({length, node.spec.count("dim_feedforward")});
        const int64_t weights = elementCount({node.spec.count("nhead"), length, length});
        return 8 * outputs + 2 * hidden + (node.spec.number("dropout") > 0 ? 2 * outputs + hidden + 3 * weights : 0);
    }
    if (node.spec.type == "flatten") {
        return 0;
    }
    return outputs * (node.spec.type == "residual_block" ? 4 : node.spec.type == "max_pool" ? 3 : 1);
}

void noteSplitting(const GraphNode& node, PlanNode& outlined) {
    const LayerSpec& spec = node.spec;
    if (spec.type == "linear") {
        outlined.splitting = Splitting::Linear;
        outlined.inFeatures = node.tensors.front().shape.back();
    } else if (spec.type == "transformer_block") {
        outlined.splitting = Splitting::Block;
        outlined.heads = spec.count("nhead");
        outlined.hidden = spec.count("dim_feedforward");
        outlined.normFirst = spec.flag("norm_first");
    } else if (spec.type == "relu" || spec.type == "gelu" || spec.type == "dropout") {
        outlined.splitting = Splitting::Elementwise;
    }
}

} // namespace

int64_t PlanNode::trainedValues() const {
    int64_t values = 0;
    std::ranges::for_each(tensors, [&](const PlanTensor& tensor) { values += tensor.trained ? tensor.values : 0; });
    return values;
}

int64_t PlanNode::trainedBytes() const {
    int64_t bytes = 0;
    std::ranges::for_each(tensors, [&](const PlanTensor& tensor) { bytes += tensor.trained ? tensor.bytes : 0; });
    return bytes;
}

int64_t PlanNode::outputBytes() const {
    return elementCount(shape) * dtypeBytes(dtype);
}

int64_t dtypeBytes(const std::string& dtype) {
    return dtype.ends_with("64") ? 8 : dtype.ends_with("32") ? 4 : dtype.ends_with("16") ? 2 : 1;
}

BlockFlops::BlockFlops(const PlanNode& block) {
    const auto length = static_cast<double>(block.shape[0]);
    const auto width = static_cast<double>(block.shape[1]);
    attention = length * width * (8 * width + 4 * length);
    feedForward = length * static_cast<double>(block.hidden) * (4 * width + flopsPerPass);
    rest = length * width * 6 * flopsPerPass;
}

ModelOutline outlineOf(const LayerGraph& graph) {
    ModelOutline outline{graph.inputShape, {}};
    std::map<std::tuple<std::string, std::map<std::string, OptionValue>, Shape, Shape, bool>, int> firstOfKind;
    for (const GraphNode& node : graph.nodes) {
        const auto index = static_cast<int>(outline.nodes.size());
        PlanNode own{node.prefix, node.spec.type, {std::to_string(index), node.prefix}, node.inputs, node.shape};
        if (!node.spec.name.empty()) {
            own.keys.push_back(node.spec.name);
        }
        for (const TensorSpec& tensor : node.tensors) {
            const int64_t values = elementCount(tensor.shape);
            own.tensors.push_back({node.prefix + "." + tensor.name, values,
                                   values * (tensor.init == Init::Counter ? 8 : 4), tensor.trained});
        }
        const bool fed = std::ranges::any_of(node.inputs, [&](int input) {
            return input >= 0 && outline.nodes[static_cast<size_t>(input)].hasGradient;
        });
        own.hasGradient = fed || own.trainedValues() > 0;
        noteSplitting(node, own);
        own.flops = flopsOf(node, own);
        own.keptBytes = 4 * keptValues(node);
        const int first = node.inputs.front();
        const Shape& input = first < 0 ? graph.inputShape : graph.nodes[static_cast<size_t>(first)].shape;
        const int twin =
            firstOfKind.try_emplace({node.spec.type, node.spec.options, input, node.shape, fed}, index).first->second;
        // The first node also loads the batch, and the last computes the loss.
        own.twin = twin == index || twin == 0 || &node == &graph.nodes.back() ? -1 : twin;
        outline.nodes.push_back(std::move(own));
    }
    return outline;
}

} // namespace paceline
