#pragma once

#include "core/diagnosis/diagnosis.h"
#include "core/export/secrets.h"
#include "core/runs/summary/comparison.h"
#include "ui/figures/charts.h"

#include <deque>

namespace paceline {

/// The runs that a report or a picture is about, as they were at one moment. Only as many are read in full as a chart
/// has lines for.
class ReportSubject {
public:
    struct Run {
        RunData data;
        QString title; ///< Among the others.
        std::vector<Diagnosis> diagnoses;
    };

    /// Throws a Failure.
    explicit ReportSubject(const QList<RunDirectory>& directories);
    Q_DISABLE_COPY_MOVE(ReportSubject)
    ~ReportSubject() = default;

    [[nodiscard]] bool compares() const { return comparison.runs.size() > 1; }
    /// All that these runs have something for, each once.
    [[nodiscard]] QList<ChartChoice> chartChoices() const;

    std::deque<Run> runs;
    Comparison comparison; ///< Of all runs.
    Charts charts;
    Secrets secrets;
    QDateTime readAt = QDateTime::currentDateTime();
};

} // namespace paceline
