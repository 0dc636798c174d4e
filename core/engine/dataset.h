#pragma once

#include "core/engine/idx_array.h"
#include "core/engine/libtorch.h"
#include "core/engine/rank_spec.h"
#include "core/plan/layer_graph.h"

namespace paceline {

struct Batch {
    Tensor inputs;
    Tensor labels;
};

enum class Split : uint8_t { Train, Validation };

/// IDX data, fitted to the model that it feeds. Everything that could go wrong with a sample is checked on loading.
class Dataset {
public:
    explicit Dataset(const RankSpec& spec);

    /// The model's graph, with its input size taken from the data.
    [[nodiscard]] const LayerGraph& graph() const { return graph_; }
    [[nodiscard]] Target target() const { return target_; }
    [[nodiscard]] int64_t size(Split split) const { return part(split).count; }
    /// Inputs reach the model as (stored value - mean) / deviation.
    [[nodiscard]] double mean() const { return mean_; }
    [[nodiscard]] double deviation() const { return deviation_; }

    /// The samples, in host memory suited to `device`. Safe on any thread.
    [[nodiscard]] Batch load(Split split, const std::vector<int64_t>& samples, at::Device device) const;

private:
    struct Part {
        std::shared_ptr<const IdxArray> inputs;
        std::shared_ptr<const IdxArray> labels;
        int64_t count = 0;
        std::vector<int64_t> rows; ///< Where one file is split: the rows that belong to this part.

        [[nodiscard]] int64_t row(int64_t sample) const {
            return rows.empty() ? sample : rows[static_cast<size_t>(sample)];
        }
    };

    static Part open(const IdxPair& files, const std::filesystem::path& cache);
    [[nodiscard]] const Part& part(Split split) const { return split == Split::Train ? train_ : validation_; }
    void holdOut(double fraction);
    void check(const Part& part) const;
    void measure();

    Part train_;
    Part validation_;
    LayerGraph graph_;
    Target target_ = Target::Classes;
    double mean_ = 0;
    double deviation_ = 1;
};

} // namespace paceline
