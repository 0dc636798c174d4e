#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace paceline {

/// The order of an epoch's samples: a Fisher-Yates shuffle driven by SplitMix64. Checkpoints store a place in this
/// order, so it is part of their format and must never change.
std::vector<int64_t> epochOrder(int64_t samples, uint64_t seed, int64_t epoch);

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

/// Turns slices into sample numbers.
class SampleOrder {
public:
    SampleOrder() = default;
    /// Without a seed, samples stay in their own order.
    SampleOrder(int64_t samples, std::optional<uint64_t> seed) : samples_(samples), seed_(seed) {}

    std::vector<int64_t> samplesOf(const Slices& slices);

private:
    int64_t samples_ = 0;
    std::optional<uint64_t> seed_;
    std::vector<int64_t> order_;
    int64_t epoch_ = -1;
};

/// Cuts `total` into parts in proportion to `weights`, by largest remainder. The parts always add up to `total`.
std::vector<int64_t> apportion(int64_t total, const std::vector<double>& weights);

/// Cuts a replica's batch into at least `pieces` near-equal pieces of at most `largest` samples; none is empty.
std::vector<int64_t> batchPieces(int64_t samples, int64_t pieces, std::optional<int64_t> largest);

} // namespace paceline
