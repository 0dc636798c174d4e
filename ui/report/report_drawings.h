#pragma once

#include "ui/report/document.h"
#include "ui/report/report_subject.h"

namespace paceline {

/// Chooses a report's charts and stretches of the timeline, and draws them to its measures.
class ReportDrawings {
    Q_DECLARE_TR_FUNCTIONS(paceline::ReportDrawings)

public:
    ReportDrawings(ReportSubject& subject, const Measures& measures) : subject_(subject), measures_(measures) {}

    [[nodiscard]] std::vector<Block> charts() const;
    [[nodiscard]] std::vector<Block> timelines(const ReportSubject::Run& run) const;
    [[nodiscard]] Drawing breakdown(const RunData& data) const;
    /// Empty if the timeline has no place for that one of the run's diagnoses.
    [[nodiscard]] QString anchorOf(const ReportSubject::Run& run, size_t diagnosis) const;

private:
    [[nodiscard]] std::optional<Drawing> chart(const ChartChoice& choice, Axis axis) const;
    [[nodiscard]] Drawing timeline(const RunData& data, const QString& title, std::pair<double, double> stretch,
                                   std::optional<int> rank = {}) const;

    ReportSubject& subject_;
    Measures measures_;
};

} // namespace paceline
