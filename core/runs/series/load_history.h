#pragma once

#include "core/runs/series/series.h"
#include "core/runs/state/run_reader.h"

namespace paceline {

/// What the hosts sampled of their load, as series. A sample belongs to no step: its `step` is its whole second.
class LoadHistory {
public:
    void apply(const RunUpdate::Part& part);

    /// By attempt. `index` is a host's for cpu, memory and network, and a rank's for gpu_use, gpu_memory,
    /// gpu_memory_total, gpu_power and gpu_temperature. Empty for a figure that was never given.
    [[nodiscard]] const std::map<int, Series>& series(const QString& figure, int index) const;

private:
    struct GpuUser {
        int rank = 0;
        int host = 0;
        int gpu = 0;
    };

    void addSample(const RunUpdate::Part& part, const QJsonObject& sample);

    int attempt_ = 0; ///< That the supervisor's journal has come to.
    std::map<int, std::vector<GpuUser>> users_;
    std::map<std::pair<QString, int>, std::map<int, Series>> series_;
};

} // namespace paceline
