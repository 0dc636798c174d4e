#pragma once

// The arithmetic of steps, epochs and batches: how far a run has come, where it ends, and how a batch is split.

#include <cstdint>
#include <optional>
#include <vector>

namespace paceline {

/// How far a run has come. Nothing in it depends on the number of ranks, so a run can resume on other ranks.
struct Position {
    int64_t step = 0;    ///< Steps done.
    int64_t epoch = 0;   ///< Epochs done.
    int64_t cursor = 0;  ///< Samples done in the current epoch.
    int64_t samples = 0; ///< Samples done in all epochs together.

    bool operator==(const Position&) const = default;
};

/// How a run is cut into steps, and where it ends. One step trains one global batch, which never spans two epochs.
/// The run ends at `epochs` or `steps`, whichever comes first. With neither, it lasts one epoch.
struct RunLength {
    int64_t datasetSamples = 0;
    int64_t globalBatch = 1;
    std::optional<int64_t> epochs = {};
    std::optional<int64_t> steps = {};
    std::optional<int64_t> batchesPerEpoch = {}; ///< Cuts each epoch short after this many steps.
    bool dropsLast = false;                      ///< Like DataLoader's drop_last.

    /// Stands for `datasetSamples` while the end of a stream's epoch has not been seen.
    static constexpr int64_t endless = int64_t{1} << 50U;

    [[nodiscard]] int64_t epochSamples() const;
    [[nodiscard]] int64_t stepsPerEpoch() const;
    /// Returns the size of the global batch that starts at `from`. The last batch of an epoch may be smaller.
    [[nodiscard]] int64_t batchAt(const Position& from) const;
    /// Returns the position one step later.
    [[nodiscard]] Position after(const Position& from) const;
    /// Counts the samples from `from` to the end of `step`, or to the end of the epoch if that comes first.
    [[nodiscard]] int64_t samplesUntil(const Position& from, int64_t step) const;
    /// Returns the position after the last whole step that `samples` more samples complete. They must all lie in the
    /// current epoch.
    [[nodiscard]] Position afterSamples(const Position& from, int64_t samples) const;
    /// Returns the step that ends the next epoch whose number, counted from 1, is a multiple of `period`.
    [[nodiscard]] int64_t stepEndingEpochs(const Position& from, int64_t period) const;
    /// Moves a position at or past its epoch's end to the start of the next epoch. A restored position can lie past
    /// the end if the settings have shortened the epoch since it was saved.
    [[nodiscard]] Position normalized(Position position) const;
    /// Returns the step at which the run will end, if it is now at `from`.
    [[nodiscard]] int64_t lastStep(const Position& from) const;
};

/// Consecutive places in one epoch's sample order. SampleOrder turns them into indices of the dataset.
struct Slice {
    int64_t epoch = 0;
    int64_t first = 0;
    int64_t count = 0;
};

/// The samples of one batch. They are a single slice, unless some were requeued after a rank was lost.
using Slices = std::vector<Slice>;

int64_t sampleCount(const Slices& slices);

/// Returns `total` / `divisor`, rounded up. `total` must not be negative.
constexpr int64_t divideRoundingUp(int64_t total, int64_t divisor) {
    return (total + divisor - 1) / divisor;
}

/// Splits `total` in proportion to `weights` by the largest remainder method: every part is rounded down, and what is
/// left over goes to the parts that lost most by that. The parts always add up to `total`.
std::vector<int64_t> apportion(int64_t total, const std::vector<double>& weights);

/// Returns the fewest samples that a forward pass should get, when `globalBatch` is split into `parts`.
///
/// That is 2, because batch norm and squeeze() fail on a single sample. It is 1 if the settings ask for single samples.
int64_t smallestBatch(int64_t globalBatch, int64_t parts);

/// Splits a replica's batch into near-equal chunks for gradient accumulation, and returns their sizes, largest first.
/// No chunk exceeds `maxChunkSamples`. There are at least `wantedChunks`, as far as each can have `minChunkSamples`.
std::vector<int64_t> splitIntoChunks(int64_t samples, int64_t wantedChunks, std::optional<int64_t> maxChunkSamples,
                                     int64_t minChunkSamples = 1);

} // namespace paceline
