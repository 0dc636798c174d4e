#pragma once

// Reads a run for an export, without keeping it in memory.

#include "core/export/exports.h"
#include "core/recording/records.h"

#include <QJsonArray>

#include <functional>

namespace paceline {

struct AttemptOutline {
    int number = 0;
    double clockOrigin = 0; ///< The Unix time at which the run's clock would have shown 0.
    bool runsScript = false;
    bool inWindows = false;
    QJsonArray ranks = {}; ///< As in its last layout.
    /// A later attempt went on from this step, so what came after it here was done again.
    qint64 keptUntil = std::numeric_limits<qint64>::max();
};

/// In their order.
std::vector<AttemptOutline> outlineAttempts(const RunDirectory& run);

/// Hands over the attempt's points within the request's steps. Each series comes in the order of its steps, also where
/// the lead passed from rank to rank.
void readPoints(const ExportRequest& request, const AttemptOutline& attempt,
                const std::function<void(const PointBatch&)>& take);

} // namespace paceline
