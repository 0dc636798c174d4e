#pragma once

#include "core/runs/summary/comparison.h"
#include "ui/figures/tables.h"

namespace paceline {

/// The tables that only reports have.
class ReportTables {
    Q_DECLARE_TR_FUNCTIONS(paceline::ReportTables)

public:
    static Table incidents(const RunData& data);
    static Table hosts(const RunData& data);
    /// Paceline's, and the hashes that identify the engine, code, model and data.
    static Table versions(const RunData& data);
    /// Those that the run has a use for. The values in an `env` are masked.
    static Table settings(const RunData& data);
    static Table artifacts(const RunData& data);

    /// A row for each run.
    static Table outcomes(const Comparison& comparison);
    /// Whichever are more, runs or settings, go down the page.
    static Table differences(const Comparison& comparison);
};

} // namespace paceline
