#pragma once

#include "core/engine/dataset.h"
#include "core/engine/optimizer.h"

namespace paceline {

/// How far training had come when it was saved.
struct Progress {
    Position position;
    double trainSeconds = 0;
    int64_t ownSamples = 0;
};

/// Saves and restores all that a rank needs to go on exactly where it was.
class Checkpoints {
public:
    Checkpoints(const RankSpec& spec, const Dataset& data, const GraphModel& model, const Optimizer& optimizer,
                const Group& control)
        : spec_(spec), data_(data), model_(model), optimizer_(optimizer), control_(control) {}

    /// All ranks call this; rank 0 writes the file, and removes the oldest. Returns the file's name.
    [[nodiscard]] std::string save(const Progress& progress) const;
    /// Works for any number of ranks. Throws a Failure if the checkpoint is of another model or data set.
    [[nodiscard]] Progress restore(const std::filesystem::path& path) const;

private:
    const RankSpec& spec_;
    const Dataset& data_;
    const GraphModel& model_;
    const Optimizer& optimizer_;
    const Group& control_;
};

} // namespace paceline
