#pragma once

#include "core/runs/summary/comparison.h"
#include "ui/figures/tables.h"

namespace paceline {

/// Makes the tables that only reports have. Figures makes those that the window shows too.
class ReportTables {
    Q_DECLARE_TR_FUNCTIONS(paceline::ReportTables)

public:
    /// The failures and warnings of all attempts, in the order of time.
    static Table incidents(const RunData& data);
    /// Each host's hardware and software.
    static Table hosts(const RunData& data);
    /// Paceline's version, and the hashes that identify the engine, the code, the model and the data.
    static Table versions(const RunData& data);
    /// The settings that have an effect on the run. The values in an `env` are masked.
    static Table settings(const RunData& data);
    /// The checkpoints and published weights, with paths relative to the run's directory.
    static Table artifacts(const RunData& data);

    /// The results of the compared runs, with a row for each run.
    static Table outcomes(const Comparison& comparison);
    /// The settings in which the compared runs differ. Each setting is a row, unless the runs are too many for columns.
    static Table differences(const Comparison& comparison);
};

} // namespace paceline
