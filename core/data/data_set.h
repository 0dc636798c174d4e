#pragma once

#include "core/data/array.h"
#include "core/plan/layer_graph.h"

#include <functional>

namespace paceline {

struct DataSpec {
    std::string format;
    std::filesystem::path root;
    std::string label;
    int64_t sequenceLength = 0;
    bool normalize = true;
    std::optional<double> validationFraction;
};

/// The samples of a built-in model, in any format.
struct DataSet {
    Samples train;
    std::optional<Samples> validation;
    std::vector<std::string> classes; ///< What the labels stand for, if the files name them.

    /// `unpack` is given a gzipped file. Throws a Failure.
    static DataSet open(const DataSpec& spec, const std::function<Bytes(const Bytes&)>& unpack);

    /// The model's graph for these samples. Images with their channels last are turned for a model that begins with a
    /// convolution. Throws a LayerFailure.
    LayerGraph graphFor(const std::vector<LayerSpec>& layers);
    [[nodiscard]] Target targetOf(const LayerGraph& graph, const std::string& loss) const {
        return matchTarget(graph, loss, train.labels.sampleShape(), train.labels.isInteger());
    }
    /// Reads every value. Throws a Failure for one that isn't finite, or is out of the model's range.
    void check(const LayerGraph& graph, Target target) const;
};

} // namespace paceline
