#pragma once

#include "core/engine/common/rank_spec.h"
#include "core/engine/common/workload.h"

namespace paceline {

/// The inputs and labels of some samples, with the batch dimension first.
struct Batch {
    Tensor inputs = {};
    Tensor labels = {};
};

/// The training and validation data of a built-in model. It opens the data files, infers the model's sizes from them,
/// and turns samples into standardised tensors.
///
/// The constructor checks everything that could be wrong with a sample and throws a Failure, so no step fails on its
/// data.
class GraphDataset {
public:
    explicit GraphDataset(const RankSpec& spec);

    /// The model's graph, with its input size taken from the data.
    [[nodiscard]] const LayerGraph& graph() const { return graph_; }
    [[nodiscard]] Target target() const { return target_; }
    [[nodiscard]] int64_t size(Split split) const { return subset(split).count; }
    /// Returns what a user of the weights needs to prepare inputs. Those reach the model as
    /// (stored value - `input_mean`) / `input_std`. For a table, the result also has the encoding of its columns.
    [[nodiscard]] std::map<std::string, std::string> facts() const;
    /// How the CSV table was read. It is empty for any other format.
    [[nodiscard]] const std::optional<TableReading>& table() const { return files_.table; }

    /// Returns the samples at these indices in host memory, which is pinned if `device` is a GPU. Any thread may call
    /// it.
    [[nodiscard]] Batch load(Split split, const std::vector<int64_t>& indices, at::Device device) const;

private:
    /// The samples of one split, like torch.utils.data.Subset.
    struct Subset {
        const Samples* samples = nullptr;
        int64_t count = 0;
        /// If the validation split is held out of the training file, these are the file's rows that belong to this
        /// split.
        std::vector<int64_t> rows = {};

        [[nodiscard]] int64_t rowOf(int64_t index) const {
            return rows.empty() ? index : rows[static_cast<size_t>(index)];
        }
    };

    [[nodiscard]] const Subset& subset(Split split) const { return split == Split::Train ? train_ : validation_; }
    void holdOutValidation(double fraction);
    void computeInputStatistics();
    void exemptOneHotInputs(const TableEncoding& encoding);
    template <typename Value>
    [[nodiscard]] static Tensor stackSamples(const Array& array, const Shape& sampleShape, const Subset& from,
                                             const std::vector<int64_t>& indices, at::Device device);

    DataSet files_;
    Subset train_;
    Subset validation_;
    LayerGraph graph_;
    Target target_ = Target::Classes;
    /// Each column of a table has a unit of its own, and so its own statistics. The elements of other samples share
    /// one.
    bool hasColumnStatistics_;
    // These two have an entry for each element of an input.
    std::vector<float> means_;
    std::vector<float> deviations_;
};

} // namespace paceline
