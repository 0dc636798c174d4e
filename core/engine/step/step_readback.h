#pragma once

// Brings a step's loss, norms and metrics from the device to the host without waiting for them. The copies are queued
// behind the step's work, and their results are read later, when StepLog has seen that the device has finished the
// step.

#include "core/engine/common/libtorch.h"
#include "core/recording/step_log.h"

namespace paceline {

/// The workload's own metrics of one step, while they are being copied from the device to the host.
class PendingReadings {
public:
    /// Starts the copies. If `weight` is undefined, the metrics are weighted by `samples`.
    void add(const NamedTensors& metrics, const Tensor& weight, int64_t samples);
    /// Call it only once the device has finished the step.
    [[nodiscard]] std::vector<MetricReading> read(int64_t step) const;

private:
    struct Entry {
        std::string name;
        Tensor value;
        Tensor weight;
        int64_t samples = 0;
    };
    std::vector<Entry> entries_;
};

/// The results of a step as scalars on the device. StepValues explains them.
struct StepScalars {
    Tensor loss = {};
    Tensor localGradientNorm = {};
    Tensor gradientNorm = {};
    Tensor divergence = {}; ///< It is undefined if it wasn't measured.
    Tensor share = {};      ///< It is undefined if the rank's share of the step's weight is its share of the samples.
    Tensor halted = {};
};

/// Starts one copy of all scalars to the host, and returns a function that reads them once the device has finished.
std::function<StepValues()> startReadingBack(const StepScalars& scalars, double sampleShare, PendingReadings readings,
                                             int64_t step);

} // namespace paceline
