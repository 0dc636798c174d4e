#pragma once

#include "core/diagnosis/diagnosis.h"
#include "core/export/secrets.h"
#include "core/runs/summary/comparison.h"
#include "ui/figures/chart_builder.h"

#include <deque>

namespace paceline {

/// The runs that a report or a saved chart is about, as they were at one moment.
///
/// Only the first `maxChartLines` runs are read in full, since a chart can't overlay more. The others appear only in
/// `comparison`.
class ReportSubject {
public:
    /// A run that has been read in full.
    struct Run {
        RunData data;
        QString title = {}; ///< It tells this run apart from the others.
        std::vector<Diagnosis> diagnoses = {};
    };

    /// Reads the runs. Throws a Failure.
    explicit ReportSubject(const QList<RunDirectory>& directories);
    Q_DISABLE_COPY_MOVE(ReportSubject)
    ~ReportSubject() = default;

    [[nodiscard]] bool isComparison() const { return comparison.runs.size() > 1; }
    /// The charts that suit these runs, each once, in the order of a report. Some may turn out to be empty.
    [[nodiscard]] QList<ChartChoice> chartChoices() const;

    std::deque<Run> runs;  ///< A deque doesn't move its items, which `charts` points to.
    Comparison comparison; ///< It covers all runs, also those that `runs` leaves out.
    ChartBuilder charts;
    Secrets secrets;
    QDateTime readAt = QDateTime::currentDateTime();
};

} // namespace paceline
