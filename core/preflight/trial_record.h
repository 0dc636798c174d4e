#pragma once

#include "core/runs/series/run_data.h"

#include <QJsonArray>

namespace paceline {

/// What a trial left in its run directory.
struct TrialRecord {
    explicit TrialRecord(const RunDirectory& run);

    RunData data;
    QJsonArray hosts;     ///< The facts of those that answered, by index.
    QJsonArray addresses; ///< By index.
    QJsonArray links;
    QMap<QString, QString> dataHashes;  ///< By host.
    QMap<QString, QJsonObject> timings; ///< By name, of all ranks together.
    QMap<int, double> speeds;           ///< Each rank's samples per second, beside the others but by itself.
    std::optional<std::pair<int, double>> fastestAlone;
    QJsonObject survey; ///< The layers, and each member's times for them.
};

} // namespace paceline
