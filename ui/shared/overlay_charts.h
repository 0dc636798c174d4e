#pragma once

#include "ui/plots/chart_row.h"
#include "ui/shared/run_session.h"
#include "ui/widgets/banner.h"

namespace paceline {

/// Shows several runs in the same charts, for comparison. It reads the runs in the background, and follows those that
/// are still training.
class OverlayCharts : public QWidget {
    Q_OBJECT

public:
    explicit OverlayCharts(const Theme& theme);

    /// If there are more than maxChartLines runs, only the first are drawn, and a banner says so.
    void setRuns(const std::vector<RunDirectory>& runs);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    std::vector<std::shared_ptr<RunSession>> sessions_;
    size_t requestedRunCount_ = 0;
    Banner* notice_;
    ChartRow* charts_;
};

} // namespace paceline
