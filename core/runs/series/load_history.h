#pragma once

#include "core/runs/series/series.h"
#include "core/runs/state/run_reader.h"

namespace paceline {

/// The load of a run's hosts and GPUs over time, as series for charts. A sample of load belongs to no training step, so
/// the `step` of its point is its time in whole seconds.
class LoadHistory {
public:
    void apply(const JournalUpdate& journal);

    /// The series of one metric, by attempt. The map is empty if the metric was never reported.
    ///
    /// For cpu, memory, network and relay_busy, `index` is a host's index. For gpu_use, gpu_memory, gpu_memory_total,
    /// gpu_power and gpu_temperature, it is a rank.
    [[nodiscard]] const std::map<int, Series>& series(const QString& metric, int index) const;

private:
    /// Which GPU a rank computes on.
    struct GpuAssignment {
        int rank = 0;
        int hostIndex = 0;
        int gpuIndex = 0;
        QString gpu; ///< Its UUID.
    };

    void assignGpus(const Layout& layout);
    void addSample(const JournalUpdate& journal, const LoadEvent& event, double seconds);

    int attempt_ = 0; ///< The last attempt that the supervisor's journal has announced.
    std::map<int, std::vector<GpuAssignment>> gpusByAttempt_;
    std::map<std::pair<QString, int>, std::map<int, Series>> series_; ///< By metric and index, and then by attempt.
};

} // namespace paceline
