#pragma once

#include "core/preflight/prediction.h"

namespace paceline {

/// One line of a preflight's result.
struct Finding {
    enum class Level : uint8_t { Good, Warning, Error };

    QString host;  ///< Empty if it is about the whole run.
    QString topic; ///< login, pytorch, packages, devices, disk, data, clock, network or workload.
    Message text;
    Level level = Level::Good;
    QString log = {};
};

/// Host by host, and then those about the whole run.
QList<Finding> findingsOf(const TrialRecord& record, const Prediction& prediction);

/// In the user's language.
QString topicText(const QString& topic);
QString levelText(Finding::Level level);

} // namespace paceline
