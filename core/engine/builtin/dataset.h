#pragma once

#include "core/engine/common/rank_spec.h"
#include "core/engine/common/workload.h"

namespace paceline {

struct Batch {
    Tensor inputs;
    Tensor labels;
};

/// Data files, fitted to the model that they feed. Everything that could go wrong with a sample is checked on loading.
class Dataset {
public:
    explicit Dataset(const RankSpec& spec);

    /// The model's graph, with its input size taken from the data.
    [[nodiscard]] const LayerGraph& graph() const { return graph_; }
    [[nodiscard]] Target target() const { return target_; }
    [[nodiscard]] int64_t size(Split split) const { return part(split).count; }
    /// `input_mean` and `input_std`, for inputs reach the model as (stored value - mean) / deviation; and for a
    /// table, its encoding.
    [[nodiscard]] std::map<std::string, std::string> facts() const;
    /// Empty for another format.
    [[nodiscard]] const std::optional<TableReading>& table() const { return files_.table; }

    /// The samples, in host memory suited to `device`. Safe on any thread.
    [[nodiscard]] Batch load(Split split, const std::vector<int64_t>& samples, at::Device device) const;

private:
    struct Part {
        const Samples* samples = nullptr;
        int64_t count = 0;
        std::vector<int64_t> rows; ///< Where one file is split: the rows that belong to this part.

        [[nodiscard]] int64_t row(int64_t sample) const {
            return rows.empty() ? sample : rows[static_cast<size_t>(sample)];
        }
    };

    [[nodiscard]] const Part& part(Split split) const { return split == Split::Train ? train_ : validation_; }
    void holdOut(double fraction);
    void measure();

    DataSet files_;
    Part train_;
    Part validation_;
    LayerGraph graph_;
    Target target_ = Target::Classes;
    bool byColumn_;
    std::vector<float> means_; ///< For each element of a sample.
    std::vector<float> deviations_;
};

} // namespace paceline
