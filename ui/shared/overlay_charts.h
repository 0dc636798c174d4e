#pragma once

#include "ui/plots/chart_row.h"
#include "ui/shared/run_session.h"
#include "ui/widgets/banner.h"

namespace paceline {

/// The charts of several runs laid over each other, read in the background and followed while they train.
class OverlayCharts : public QWidget {
    Q_OBJECT

public:
    explicit OverlayCharts(const Theme& theme);

    /// Past mostLines, only the first are drawn, and it says so.
    void setRuns(const std::vector<RunDirectory>& runs);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    std::vector<std::shared_ptr<RunSession>> sessions_;
    size_t asked_ = 0;
    Banner* notice_;
    ChartRow* charts_;
};

} // namespace paceline
