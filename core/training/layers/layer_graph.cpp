#include "core/training/layers/layer_graph.h"

#include "core/training/layers/layer_shapes.h"

#include <cctype>
#include <set>

namespace paceline {
namespace {

/// For each named layer, the index of its node. For a repeated layer, that is its last copy.
using NodesByName = std::map<std::string, int>;

void checkLayerName(const std::string& name, const NodesByName& nodesByName) {
    const auto isAllowed = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    if (!std::ranges::all_of(name, isAllowed) || std::isdigit(static_cast<unsigned char>(name.front())) != 0) {
        throw Failure(message("layer_name", "'%1' cannot name a layer. Use letters, digits and _, with no digit first.")
                          .arg(name));
    }
    if (nodesByName.contains(name)) {
        throw Failure(message("layer_name_taken", "Two layers are named '%1'. Rename one.").arg(name));
    }
}

std::vector<int> resolveLayerInputs(const LayerSpec& layer, const NodesByName& nodesByName, int previousNode) {
    std::vector<int> inputs;
    for (const std::string& name : layer.inputs) {
        if (!nodesByName.contains(name)) {
            throw Failure(
                message("layer_input_unknown", "No earlier layer is named '%1'. Give the layer you mean that name.")
                    .arg(name));
        }
        inputs.push_back(nodesByName.at(name));
    }
    if (inputs.empty()) {
        inputs.push_back(previousNode);
    }
    const bool joinsInputs = layer.type == "add" || layer.type == "concat";
    const bool isValidJoin = inputs.size() >= 2 && layer.repeat <= 1;
    if (joinsInputs && !isValidJoin) {
        throw Failure(message("layer_join", "%1 joins layers once: name two or more in inputs, and don't repeat it.")
                          .arg(layer.type));
    }
    if (!joinsInputs && inputs.size() > 1) {
        throw Failure(message("layer_one_input", "%1 takes one input. Join several with an add or concat layer first.")
                          .arg(layer.type));
    }
    return inputs;
}

void appendLayer(LayerGraph& graph, NodesByName& nodesByName, const LayerSpec& layer, size_t entry) {
    if (graph.nodes.size() + static_cast<size_t>(layer.repeat) > maxGraphNodes) {
        throw Failure(
            message("too_many_layers", "A model may have %1 layers, repeats included. Use fewer.").arg(maxGraphNodes));
    }
    std::vector<int> inputs = resolveLayerInputs(layer, nodesByName, static_cast<int>(graph.nodes.size()) - 1);
    for (int64_t copy = 0; copy < layer.repeat; ++copy) {
        const auto index = static_cast<int>(graph.nodes.size());
        std::string prefix = layer.name.empty() ? std::to_string(index) : layer.name;
        if (!layer.name.empty() && layer.repeat > 1) {
            prefix += "." + std::to_string(copy);
        }
        graph.nodes.push_back({.spec = layer, .layer = entry, .prefix = prefix, .inputs = inputs});
        inputs = {index}; // The next copy takes the output of this one.
    }
    if (!layer.name.empty()) {
        checkLayerName(layer.name, nodesByName);
        nodesByName[layer.name] = static_cast<int>(graph.nodes.size()) - 1;
    }
}

/// Throws unless every node but the last is the input of another node.
void checkAllOutputsAreUsed(const LayerGraph& graph) {
    std::set<int> usedNodes;
    for (const GraphNode& node : graph.nodes) {
        usedNodes.insert(node.inputs.begin(), node.inputs.end());
    }
    for (size_t index = 0; index + 1 < graph.nodes.size(); ++index) {
        if (!usedNodes.contains(static_cast<int>(index))) {
            throw LayerFailure(graph.nodes[index].layer,
                               message("layer_unused", "Nothing takes this layer's output. Connect or remove it."));
        }
    }
}

bool expectsChannels(const std::string& type) {
    return type == "conv2d" || type == "residual_block" || type == "batch_norm" || type.ends_with("_pool");
}

/// A scalar sample becomes a vector of one value. An image without a channel dimension gets one, if the first layer
/// that depends on the shape expects channels.
Shape modelInputShape(const std::vector<LayerSpec>& layers, const Shape& sampleShape) {
    if (sampleShape.empty()) {
        return {1};
    }
    const auto firstShapedLayer = std::ranges::find_if_not(layers, &LayerSpec::isElementwise);
    if (sampleShape.size() == 2 && firstShapedLayer != layers.end() && expectsChannels(firstShapedLayer->type)) {
        return {1, sampleShape[0], sampleShape[1]};
    }
    return sampleShape;
}

} // namespace

int64_t GraphNode::parameterCount() const {
    int64_t count = 0;
    for (const TensorSpec& tensor : tensors) {
        if (tensor.trained) {
            count += elementCount(tensor.shape);
        }
    }
    return count;
}

int64_t LayerGraph::parameterCount() const {
    int64_t count = 0;
    for (const GraphNode& node : nodes) {
        count += node.parameterCount();
    }
    return count;
}

LayerGraph connectLayers(const std::vector<LayerSpec>& layers) {
    if (layers.empty()) {
        throw LayerFailure(0, message("no_layers", "The model has no layers. Add at least one."));
    }
    LayerGraph graph;
    NodesByName nodesByName;
    for (size_t entry = 0; entry < layers.size(); ++entry) {
        try {
            appendLayer(graph, nodesByName, layers[entry], entry);
        } catch (const Failure& failure) {
            throw LayerFailure(entry, failure.reason());
        }
    }
    checkAllOutputsAreUsed(graph);
    return graph;
}

LayerGraph inferGraph(const std::vector<LayerSpec>& layers, const Shape& sampleShape) {
    LayerGraph graph = connectLayers(layers);
    graph.inputShape = modelInputShape(layers, sampleShape);
    int64_t parameters = 0;
    for (GraphNode& node : graph.nodes) {
        std::vector<Shape> inputShapes;
        inputShapes.reserve(node.inputs.size());
        for (const int input : node.inputs) {
            inputShapes.push_back(graph.shapeOfInput(input));
        }
        try {
            inferShapes(node, inputShapes);
        } catch (const Failure& failure) {
            throw LayerFailure(node.layer, failure.reason());
        }
        parameters += node.parameterCount();
        if (parameters > maxParameters || elementCount(node.shape) > maxParameters) {
            throw LayerFailure(node.layer,
                               message("model_too_large", "The model passes %1 parameters or outputs here. Shrink it.")
                                   .arg(maxParameters));
        }
    }
    if (parameters == 0) {
        throw LayerFailure(layers.size() - 1,
                           message("nothing_to_train", "No layer has parameters to train. Add one, such as linear."));
    }
    return graph;
}

Target matchTarget(const LayerGraph& graph, const std::string& loss, const Shape& labelShape, bool integerLabels) {
    const Shape& output = graph.outputShape();
    const bool isMse = loss == "mse";
    const bool oneScorePerClass = integerLabels && Shape(output.begin(), output.end() - 1) == labelShape;
    if (isMse && elementCount(output) == elementCount(labelShape)) {
        return Target::Values;
    }
    if (oneScorePerClass) {
        return isMse ? Target::OneHot : Target::Classes;
    }
    const size_t lastEntry = graph.nodes.back().layer;
    if (!isMse && !integerLabels) {
        throw LayerFailure(lastEntry,
                           message("labels_not_classes", "The labels are not whole numbers. Use the mse loss."));
    }
    throw LayerFailure(lastEntry,
                       message("output_shape", "The model gives %1 for a label of %2, which %3 cannot compare. "
                                               "For classes, end with flatten and a linear layer.")
                           .arg(shapeText(output))
                           .arg(shapeText(labelShape))
                           .arg(loss));
}

} // namespace paceline
