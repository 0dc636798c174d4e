#pragma once

#include "core/preflight/trial_record.h"

namespace paceline {

/// The speed of one way to train.
struct Forecast {
    QString name; ///< sync, balanced_sync, cadence, async, solo, or model_parallel.
    Message label;
    double samplesPerSecond = 0;
    std::optional<qint64> anchor = {};
    bool chosen = false; ///< It is what the settings ask for.
};

struct Prediction {
    /// Empty unless the trial ran to its end.
    explicit Prediction(const TrialRecord& record);

    QList<Forecast> forecasts;
    /// Hosts without which the chosen way would be faster, with its samples per second then.
    QMap<QString, double> slowingHosts;
    std::optional<Message> advice;
};

} // namespace paceline
