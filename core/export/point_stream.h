#pragma once

// Reads the points of a run's metrics straight from its journals, for an export. Unlike RunData, it doesn't keep them,
// so a run of any length takes little memory.

#include "core/contract/layout.h"
#include "core/export/exports.h"
#include "core/recording/records.h"

#include <functional>

namespace paceline {

/// What an export needs to know about one attempt. Each launch, resume or restart of a run is an attempt.
struct AttemptOutline {
    int number = 0;
    double clockOrigin = 0;             ///< The Unix time at which the run's clock would have shown 0.
    bool usesEngine = true;             ///< It is false for a script.
    bool usesLocalSteps = false;        ///< The attempt trained in rounds of Local SGD.
    std::vector<RankLayout> ranks = {}; ///< It includes the ranks that were added during the attempt.
    /// A later attempt resumed from this step, so whatever this attempt trained after it was thrown away.
    qint64 lastKeptStep = std::numeric_limits<qint64>::max();
};

/// Lists the run's attempts in order. It reads the supervisor's journal, and only the start of the ranks' journals.
std::vector<AttemptOutline> outlineAttempts(const RunDirectory& run);

/// Calls `onBatch` with all of the attempt's points that lie within the request's steps. No batch is empty. The points
/// of one metric and rank come in the order of their steps, but are interleaved with those of the others.
void streamPoints(const ExportRequest& request, const AttemptOutline& attempt,
                  const std::function<void(const PointBatch&)>& onBatch);

} // namespace paceline
