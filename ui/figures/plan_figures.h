#pragma once

#include "core/runfile/validation/planning.h"
#include "ui/figures/tables.h"

namespace paceline {

/// The words and figures of a plan, for the window and the command line alike.
class PlanFigures {
    Q_DECLARE_TR_FUNCTIONS(paceline::PlanFigures)

public:
    /// "2 replicas of 4 ranks · 2 stages · 8 micro-batches of 4 samples"
    static QString setUp(const PlannedRun& run);
    /// The idle share; and the speed, if it has been measured.
    static QString prediction(const PlannedRun& run);
    /// What the prediction rests on.
    static QString basis(const PlannedRun& run);
    /// The first replica's.
    static Table ranks(const PlannedRun& run);
    static Table layers(const PlannedRun& run);
    static QString rankLabel(const PlannedRun& run, int member);
    static QString splitText(const ExecutionPlan& plan, size_t node);
};

} // namespace paceline
