#include "core/runfile/editing/partial_graph.h"

#include "core/contract/layer_settings.h"
#include "core/data/dataset/data_set.h"

namespace paceline {
namespace {

/// The layers before the first one whose own settings have an error.
std::vector<LayerSpec> leadingValidLayers(const RunConfig& config) {
    constexpr qsizetype indexStep = 3; // In the path workload.model.layers[N], N is the fourth step.
    std::vector<LayerSettings> entries = config.settings.workload.model.layers;
    for (const Problem& problem : config.problems) {
        if (!problem.warning && problem.key.startsWith("workload.model.layers[")) {
            const auto index = static_cast<size_t>(splitKey(problem.key)[indexStep].toInt());
            entries.resize(std::min(entries.size(), index));
        }
    }
    return layerSpecsOf(entries);
}

/// Throws a LayerFailure.
LayerGraph graphOfLeadingLayers(std::vector<LayerSpec> layers, const Shape& sampleShape) {
    // A graph must have something to train, which these layers may lack. So a linear layer is added for the moment.
    layers.push_back({.type = "linear", .options = {{"out_features", 1.0}}});
    DataSet dataWithoutSamples;
    dataWithoutSamples.train.inputs = Array(Element::F32, sampleShape);
    LayerGraph graph = dataWithoutSamples.prepareGraph(layers);
    graph.nodes.pop_back();
    return graph;
}

} // namespace

std::optional<LayerGraph> partialGraph(const RunConfig& config, const Shape& sampleShape) {
    constexpr int maxAttempts = 16;
    if (sampleShape.empty()) {
        return std::nullopt;
    }
    std::vector<LayerSpec> layers = leadingValidLayers(config);
    for (int attempt = 0; attempt < maxAttempts; ++attempt) {
        try {
            return graphOfLeadingLayers(layers, sampleShape);
        } catch (const LayerFailure& failure) {
            // Drop at least one layer, and all that follow the one to blame. That one may only have been at fault for
            // a branch which it left open, so it gets another try as the last layer.
            if (!layers.empty()) {
                layers.resize(std::min<size_t>(layers.size() - 1, failure.layer + 1));
            }
        }
    }
    return std::nullopt;
}

} // namespace paceline
