#pragma once

#include "core/runfile/validation/planning.h"
#include "ui/figures/tables.h"

namespace paceline {

/// Describes a model-parallel plan in sentences and tables, for the Configure page and for `paceline plan`.
///
/// A `member` is a rank's index within its replica.
class PlanFigures {
    Q_DECLARE_TR_FUNCTIONS(paceline::PlanFigures)

public:
    /// How the model is spread over the ranks: "2 replicas of 4 ranks · 2 stages · 8 micro-batches of 4".
    static QString setUpText(const PlannedRun& run);
    /// The predicted share of idle time. If the layers have been profiled, it gives the predicted speed too.
    static QString prediction(const PlannedRun& run);
    /// Says whether the prediction rests on profiling or on counts of operations.
    static QString basis(const PlannedRun& run);
    /// The memory and the idle time of each rank of the first replica.
    static Table ranks(const PlannedRun& run);
    /// Each layer with its stage, its ranks and how it is split between them.
    static Table layers(const PlannedRun& run);
    /// The rank, host and device of a member of the first replica: "0  desk · cuda:0".
    static QString rankLabel(const PlannedRun& run, int member);

private:
    /// How tensor parallelism splits a layer's weights. It is empty for a layer without weights, or on only one rank.
    static QString splitText(const ExecutionPlan& plan, size_t node);
};

} // namespace paceline
