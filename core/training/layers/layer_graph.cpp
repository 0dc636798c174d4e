#include "core/training/layers/layer_graph.h"

#include "core/training/layers/layer_shapes.h"

#include <cctype>
#include <set>

namespace paceline {
namespace {

using NodesByName = std::map<std::string, int>;

void checkLayerName(const std::string& name, const NodesByName& named) {
    const auto allowed = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    if (!std::ranges::all_of(name, allowed) || std::isdigit(static_cast<unsigned char>(name.front())) != 0) {
        throw Failure(message("layer_name", "'%1' cannot name a layer. Use letters, digits and _, with no digit first.")
                          .arg(name));
    }
    if (named.contains(name)) {
        throw Failure(message("layer_name_taken", "Two layers are named '%1'. Rename one.").arg(name));
    }
}

std::vector<int> inputsOf(const LayerSpec& layer, const NodesByName& named, int previous) {
    std::vector<int> inputs;
    for (const std::string& name : layer.inputs) {
        if (!named.contains(name)) {
            throw Failure(
                message("layer_input_unknown", "No earlier layer is named '%1'. Give the layer you mean that name.")
                    .arg(name));
        }
        inputs.push_back(named.at(name));
    }
    if (inputs.empty()) {
        inputs.push_back(previous);
    }
    const bool joins = layer.type == "add" || layer.type == "concat";
    if (joins && (inputs.size() < 2 || layer.repeat > 1)) {
        throw Failure(message("layer_join", "%1 joins layers once: name two or more in inputs, and don't repeat it.")
                          .arg(layer.type));
    }
    if (!joins && inputs.size() > 1) {
        throw Failure(message("layer_one_input", "%1 takes one input. Join several with an add or concat layer first.")
                          .arg(layer.type));
    }
    return inputs;
}

void appendLayer(LayerGraph& graph, NodesByName& named, const LayerSpec& layer, size_t entry) {
    if (graph.nodes.size() + static_cast<size_t>(layer.repeat) > mostGraphNodes) {
        throw Failure(
            message("too_many_layers", "A model may have %1 layers, repeats included. Use fewer.").arg(mostGraphNodes));
    }
    std::vector<int> inputs = inputsOf(layer, named, static_cast<int>(graph.nodes.size()) - 1);
    for (int64_t copy = 0; copy < layer.repeat; ++copy) {
        const auto index = static_cast<int>(graph.nodes.size());
        std::string prefix = layer.name.empty() ? std::to_string(index) : layer.name;
        if (!layer.name.empty() && layer.repeat > 1) {
            prefix += "." + std::to_string(copy);
        }
        graph.nodes.push_back({layer, entry, prefix, std::exchange(inputs, {index}), {}, {}});
    }
    if (!layer.name.empty()) {
        checkLayerName(layer.name, named);
        named[layer.name] = static_cast<int>(graph.nodes.size()) - 1;
    }
}

bool wantsImage(const std::string& type) {
    return type == "conv2d" || type == "residual_block" || type == "batch_norm" || type.ends_with("_pool");
}

} // namespace

int64_t GraphNode::parameterCount() const {
    int64_t count = 0;
    for (const TensorSpec& tensor : tensors) {
        count += tensor.trained ? elementCount(tensor.shape) : 0;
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
    NodesByName named;
    for (size_t entry = 0; entry < layers.size(); ++entry) {
        try {
            appendLayer(graph, named, layers[entry], entry);
        } catch (const Failure& failure) {
            throw LayerFailure(entry, failure.reason());
        }
    }
    std::set<int> used;
    for (const GraphNode& node : graph.nodes) {
        used.insert(node.inputs.begin(), node.inputs.end());
    }
    for (size_t index = 0; index + 1 < graph.nodes.size(); ++index) {
        if (!used.contains(static_cast<int>(index))) {
            throw LayerFailure(graph.nodes[index].layer,
                               message("layer_unused", "Nothing takes this layer's output. Connect or remove it."));
        }
    }
    return graph;
}

LayerGraph inferGraph(const std::vector<LayerSpec>& layers, const Shape& sampleShape) {
    LayerGraph graph = connectLayers(layers);
    graph.inputShape = sampleShape.empty() ? Shape{1} : sampleShape;
    const auto firstShaper = std::ranges::find_if(layers, [](const LayerSpec& layer) {
        return layer.type != "dropout" && layer.type != "relu" && layer.type != "gelu";
    });
    if (sampleShape.size() == 2 && firstShaper != layers.end() && wantsImage(firstShaper->type)) {
        graph.inputShape.insert(graph.inputShape.begin(), 1);
    }
    int64_t parameters = 0;
    for (GraphNode& node : graph.nodes) {
        std::vector<Shape> inputs;
        inputs.reserve(node.inputs.size());
        for (const int input : node.inputs) {
            inputs.push_back(input < 0 ? graph.inputShape : graph.nodes[static_cast<size_t>(input)].shape);
        }
        try {
            inferNode(node, inputs);
        } catch (const Failure& failure) {
            throw LayerFailure(node.layer, failure.reason());
        }
        parameters += node.parameterCount();
        if (parameters > mostParameters || elementCount(node.shape) > mostParameters) {
            throw LayerFailure(node.layer,
                               message("model_too_large", "The model passes %1 parameters or outputs here. Shrink it.")
                                   .arg(mostParameters));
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
    const bool oneScorePerClass = integerLabels && Shape(output.begin(), output.end() - 1) == labelShape;
    if (loss == "mse" && elementCount(output) == elementCount(labelShape)) {
        return Target::Values;
    }
    if (oneScorePerClass) {
        return loss == "mse" ? Target::OneHot : Target::Classes;
    }
    const size_t last = graph.nodes.back().layer;
    if (loss != "mse" && !integerLabels) {
        throw LayerFailure(last, message("labels_not_classes", "The labels are not whole numbers. Use the mse loss."));
    }
    throw LayerFailure(last, message("output_shape", "The model gives %1 for a label of %2, which %3 cannot compare. "
                                                     "For classes, end with flatten and a linear layer.")
                                 .arg(shapeText(output))
                                 .arg(shapeText(labelShape))
                                 .arg(loss));
}

} // namespace paceline
