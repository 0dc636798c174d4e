#pragma once

#include "core/data/formats/array.h"
#include "core/data/table/csv_table.h"
#include "core/training/layers/layer_graph.h"

#include <functional>

namespace paceline {

struct DataSpec {
    std::string format;
    std::filesystem::path root;
    int64_t sequenceLength = 0;
    bool normalize = true;
    std::optional<double> validationFraction;
    TableSpec table;
};

/// The samples of a built-in model, in any format.
struct DataSet {
    Samples train;
    std::optional<Samples> validation;
    std::optional<TableReading> table;

    /// `unpack` is given a gzipped file. Throws a Failure.
    static DataSet open(const DataSpec& spec, const std::function<Bytes(const Bytes&)>& unpack);

    /// The model's graph for these samples. Images with their channels last are turned for a model that begins with a
    /// convolution. Throws a LayerFailure.
    LayerGraph graphFor(const std::vector<LayerSpec>& layers);
    [[nodiscard]] Target targetOf(const LayerGraph& graph, const std::string& loss) const {
        return matchTarget(graph, loss, train.labels.sampleShape(), train.labels.isInteger());
    }
    /// Reads every value. Throws a Failure for one that isn't finite, or is out of the model's range.
    /// It also refuses labels that are the same for all samples that `validationFraction` leaves for training.
    void check(const LayerGraph& graph, Target target, std::optional<double> validationFraction) const;
};

} // namespace paceline
