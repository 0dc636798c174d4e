#pragma once

// Reads back what a preflight's trial has measured. findings.h and prediction.h draw their conclusions from it.

#include "core/runs/series/run_data.h"

namespace paceline {

/// A way to train whose speed a preflight measures or predicts. The spellings are keys of `check --json`.
enum class TrainingMode : uint8_t {
    Sync,         ///< The `sync` policy, with the ranks' shares fixed.
    BalancedSync, ///< The `sync` policy with `ddp.progressive`, so the shares follow the ranks' speeds.
    Cadence,
    Async,
    Solo, ///< The fastest rank trains alone.
    ModelParallel,
};
constexpr auto spellings(TrainingMode /*tag*/) {
    return std::array{"sync", "balanced_sync", "cadence", "async", "solo", "model_parallel"};
}

/// What a preflight's trial has measured, read back from the journals of its run directory.
///
/// A trial is a launch whose ranks time a few seconds of training instead of doing the run; see
/// core/engine/loop/trial.cpp. It may fail at any point, and the members for the later steps are then empty.
struct TrialRecord {
    /// The speed of one rank that trains by itself.
    struct SoloSpeed {
        int rank = 0;
        double samplesPerSecond = 0;
    };

    explicit TrialRecord(const RunDirectory& run);

    RunData data;

    // These two have an item for each entry of `cluster.hosts`, in that order.
    std::vector<HostFacts> hosts; ///< The facts are blank for a host that didn't answer.
    QStringList addresses;        ///< The address for training traffic. It is empty if none was chosen.

    QMap<QString, QString> dataHashes; ///< By the host's name.

    /// By rank, the samples per second while all ranks were training at the same time, but without averaging.
    QMap<int, double> rankSpeeds;
    /// The speed of the fastest rank while the others were idle. A run of one rank doesn't measure it.
    std::optional<SoloSpeed> fastestAlone;
    std::map<TrainingMode, TrialEvent> trainingTimings; ///< The timings of all ranks training together.
    std::optional<TrialEvent> allReduceTiming;
    std::optional<TrialEvent> checkpointTiming;
    QMap<int, TrialEvent> gpuMemory; ///< By rank.

    /// It is set only if the ranks profiled the layers, which they do instead of timing the training.
    std::optional<LayersProfiledEvent> layerProfile;

private:
    void addSupervisorEvent(const SupervisorEvent& event);
    void addRankEvent(int rank, const RankEvent& event);
    void addTiming(int rank, const TrialEvent& timing);
};

/// The speed that a timing of training has measured.
double measuredSamplesPerSecond(const TrialEvent& timing);

} // namespace paceline
