#pragma once

#include "ui/report/document.h"
#include "ui/report/report_subject.h"

namespace paceline {

/// Chooses which charts and which intervals of the timeline a report shows, and draws them at the report's sizes.
class ReportDrawings {
    Q_DECLARE_TR_FUNCTIONS(paceline::ReportDrawings)

public:
    ReportDrawings(ReportSubject& subject, const ReportSizing& sizing) : subject_(subject), sizing_(sizing) {}

    /// All charts that have data.
    [[nodiscard]] std::vector<Block> charts() const;
    /// The timeline of the whole run, of its last steps, and around each diagnosis. A comparison shows only the last
    /// steps.
    [[nodiscard]] std::vector<Block> timelines(const ReportSubject::Run& run) const;
    /// The bars that show what each rank spent its time on.
    [[nodiscard]] Drawing breakdown(const RunData& data) const;
    /// The id of the timeline that shows one of the run's diagnoses. It is empty if there is no such timeline.
    [[nodiscard]] QString diagnosisDrawingId(const ReportSubject::Run& run, size_t diagnosisIndex) const;

private:
    /// The result is empty if the chart has no data.
    [[nodiscard]] std::optional<Drawing> chart(const ChartChoice& choice, Axis axis) const;
    /// The data from which the script zooms into `shown`.
    [[nodiscard]] QJsonObject zoomData(const ChartChoice& choice, ChartView view, const Chart& shown,
                                       const Picture& picture) const;
    void sanitizeChart(Chart& chart) const;
    [[nodiscard]] Drawing timeline(const RunData& data, const QString& title, std::pair<double, double> interval,
                                   std::optional<int> requiredRank = {}) const;

    ReportSubject& subject_;
    ReportSizing sizing_;
};

} // namespace paceline
