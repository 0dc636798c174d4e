#pragma once

// Holds out part of the training samples for validation.

#include <cstdint>
#include <optional>
#include <vector>

namespace paceline {

/// The split of a training file's samples into training and validation that `validation_fraction` asks for.
///
/// The samples are shuffled first, because files are often sorted by class. The shuffle doesn't use the run's seed, so
/// all runs validate on the same samples.
struct HoldOut {
    std::vector<int64_t> train; ///< In the file's order.
    std::vector<int64_t> validation;

    static HoldOut of(int64_t samples, double fraction);
    /// How many samples are held out: at least one, but never all.
    static int64_t validationCount(int64_t samples, double fraction);
    /// For each sample, whether it is trained on. Without a fraction, all are.
    static std::vector<bool> trainingMask(int64_t samples, std::optional<double> fraction);
};

} // namespace paceline
