#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace paceline {

/// How far a run has come. Nothing in it depends on the number of ranks.
struct Position {
    int64_t step = 0;    ///< Steps done.
    int64_t epoch = 0;   ///< Epochs done.
    int64_t cursor = 0;  ///< Samples of the current epoch done.
    int64_t samples = 0; ///< Samples done in all.

    bool operator==(const Position&) const = default;
};

/// How a run is cut into steps, and where it ends.
struct RunLength {
    int64_t datasetSamples = 0;
    int64_t globalBatch = 1;
    std::optional<int64_t> epochs;
    std::optional<int64_t> steps;
    std::optional<int64_t> batchesPerEpoch;
    bool dropsLast = false; ///< An epoch ends with its last full batch.

    [[nodiscard]] int64_t epochSamples() const;
    [[nodiscard]] int64_t stepsPerEpoch() const;
    /// The size of the global batch that starts at `from`: smaller at an epoch's end.
    [[nodiscard]] int64_t batchAt(const Position& from) const;
    [[nodiscard]] Position after(const Position& from) const;
    /// The samples from `from` to the end of `step`, or of the epoch if that comes first.
    [[nodiscard]] int64_t samplesUntil(const Position& from, int64_t step) const;
    /// The last step's end that `samples` more reach, within the epoch.
    [[nodiscard]] Position afterSamples(const Position& from, int64_t samples) const;
    /// The step that ends the next epoch whose number, counted from 1, is a multiple of `period`.
    [[nodiscard]] int64_t stepEndingEpochs(const Position& from, int64_t period) const;
    /// Moves a restored position to the next epoch if the epoch has since been shortened to end before it.
    [[nodiscard]] Position settled(Position restored) const;
    /// The step at which a run that stands at `from` ends.
    [[nodiscard]] int64_t lastStep(const Position& from) const;
};

/// A run of samples in an epoch's order.
struct Slice {
    int64_t epoch = 0;
    int64_t first = 0;
    int64_t count = 0;
};

/// The samples of one batch. They are one slice, unless some were handed back by a lost rank.
using Slices = std::vector<Slice>;

int64_t sampleCount(const Slices& slices);

/// Cuts `total` into parts in proportion to `weights`, by largest remainder. The parts always add up to `total`.
std::vector<int64_t> apportion(int64_t total, const std::vector<double>& weights);

/// The smallest batch that is handed out while a larger one is possible, where `globalBatch` is cut into `parts`.
///
/// It is 2, because batch norm and squeeze() fail on a single sample. It is 1 if the settings ask for single samples.
int64_t smallestBatch(int64_t globalBatch, int64_t parts);

/// Cuts a replica's batch into near-equal pieces of at most `largest` samples. There are at least `pieces` of them, as
/// far as each can have `fewest` samples.
std::vector<int64_t> batchPieces(int64_t samples, int64_t pieces, std::optional<int64_t> largest, int64_t fewest = 1);

} // namespace paceline
