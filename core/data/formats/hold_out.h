#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace paceline {

/// The samples of one file, divided for a validation_fraction.
struct HoldOut {
    std::vector<int64_t> train; ///< In the file's order.
    std::vector<int64_t> validation;

    /// Shuffled, as files are often sorted by class; but not by a run's seed, so that all runs share one split.
    static HoldOut of(int64_t samples, double fraction);
    /// How many are held out.
    static int64_t countOf(int64_t samples, double fraction);
    /// For each sample, whether it is trained on.
    static std::vector<bool> trainingMask(int64_t samples, std::optional<double> fraction);
};

} // namespace paceline
