#pragma once

// Turns the timings of a preflight's short trial into the speeds that the whole run would have.

#include "core/preflight/trial_record.h"

namespace paceline {

/// The predicted speed of one way to train.
struct Forecast {
    TrainingMode mode = TrainingMode::Sync;
    Message label = {};
    double samplesPerSecond = 0;
    std::optional<qint64> localSteps = {}; ///< Under Local SGD, the value that the controller would end at.
    bool chosen = false;                   ///< This is the mode that the settings ask for.
};

/// Predicts how fast a run would be in each TrainingMode, and whether other settings would be faster.
///
/// The speeds of `sync`, of one rank alone and of a model-parallel run are taken as the trial measured them. A trial is
/// too short for Local SGD's local steps to settle, so `cadence` and `async` are simulated over the whole run.
struct Prediction {
    /// The prediction is empty if the trial failed before it had timed the training, or if the workload is a script.
    explicit Prediction(const TrialRecord& record);

    QList<Forecast> forecasts;
    /// By name, the host that the run would gain most by leaving out, with the samples per second that it would then
    /// reach. It is empty if no host is worth leaving out, and has several only if they tie.
    QMap<QString, double> slowingHosts;
    std::optional<Message> advice; ///< It is set if another mode is clearly faster than the chosen one.
};

/// The mode of a data-parallel run with this `ddp.policy` and this rebalancing.
TrainingMode trainingModeOf(PolicyKind policy, Rebalancing rebalancing);

} // namespace paceline
