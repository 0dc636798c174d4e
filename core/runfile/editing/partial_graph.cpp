#include "core/runfile/editing/partial_graph.h"

#include "core/data/dataset/data_set.h"
#include "core/runfile/fields/layer_fields.h"
#include "core/support/files.h"

namespace paceline {

std::optional<LayerGraph> partialGraph(const RunConfig& config, const Shape& sampleShape) {
    constexpr int mostAttempts = 16;
    QJsonArray entries = valueAt(config.settings, "workload.model.layers").toArray();
    const auto cutAt = [&](qsizetype count) {
        while (entries.size() > count) {
            entries.removeLast();
        }
    };
    for (const Problem& problem : config.problems) {
        if (!problem.warning && problem.key.startsWith("workload.model.layers[")) {
            cutAt(splitKey(problem.key)[3].toInt());
        }
    }
    for (int attempt = 0; attempt < mostAttempts && !sampleShape.empty(); ++attempt) {
        std::vector<LayerSpec> layers = layerSpecs(entries);
        // A graph needs something to train, which its first layers may lack.
        layers.push_back({"linear", {}, {}, 1, {{"out_features", 1.0}}});
        try {
            LayerGraph graph = DataSet{{Array(Element::F32, sampleShape), {}}, {}, {}}.graphFor(layers);
            graph.nodes.pop_back();
            return graph;
        } catch (const LayerFailure& failure) {
            cutAt(std::max<qsizetype>(0, std::min(entries.size() - 1, static_cast<qsizetype>(failure.layer) + 1)));
        }
    }
    return std::nullopt;
}

} // namespace paceline
