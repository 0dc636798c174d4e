#pragma once

// Opens the data of a built-in model, whatever its format, and checks that it fits the model. The ranks and the
// validation of a run file share this code, so they always agree.

#include "core/data/formats/array.h"
#include "core/data/formats/data_format.h"
#include "core/data/table/csv_table.h"
#include "core/training/layers/layer_graph.h"

#include <functional>

namespace paceline {

/// The settings of `workload.dataset`, with the folder in which one host has the data.
struct DataSpec {
    DataFormat format = DataFormat::Idx;
    std::filesystem::path root;
    int64_t sequenceLength = 0; ///< Only the format `text` uses it.
    bool normalize = true;
    std::optional<double> validationFraction;
    TableSpec table; ///< Only the format `csv` uses it.
};

/// The samples of a built-in model.
struct DataSet {
    /// Takes a gzipped file, and returns its contents or their start.
    using Unpack = std::function<Bytes(const Bytes&)>;

    Samples train;
    std::optional<Samples> validation; ///< It is set only if the data has validation files of its own.
    std::optional<TableReading> table; ///< It is set only for the format `csv`.

    /// Throws a Failure if the files are missing or damaged, or if their shapes don't agree.
    static DataSet open(const DataSpec& spec, const Unpack& unpack);

    /// Infers the model's shapes from those of the samples. If the model begins with a convolution, images that have
    /// their channels last are first switched to channels first. Throws a LayerFailure.
    LayerGraph prepareGraph(const std::vector<LayerSpec>& layers);

    /// Whether the loss takes the labels as classes, one-hot vectors or values. Throws a LayerFailure if they don't fit
    /// the model's output.
    [[nodiscard]] Target targetOf(const LayerGraph& graph, const std::string& loss) const {
        return matchTarget(graph, loss, train.labels.sampleShape(), train.labels.isInteger());
    }

    /// Reads every value. Throws a Failure for one that isn't finite, or is out of the model's range. It also refuses
    /// labels that are the same for all samples that `validationFraction` leaves for training.
    void check(const LayerGraph& graph, Target target, std::optional<double> validationFraction) const;
};

} // namespace paceline
