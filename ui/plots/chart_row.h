#pragma once

#include "ui/figures/charts.h"
#include "ui/theme/theme.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QTabBar>

namespace paceline {

class MetricPlot;

/// Throughput, loss and divergence side by side, with one zoom and one cursor. A run that tunes itself gets a
/// fourth chart, of its shares, anchor or overhead.
class ChartRow : public QWidget {
    Q_OBJECT

public:
    explicit ChartRow(const Theme& theme);

    /// `data` must stay alive until it is replaced. The zoom is kept while the run is the same.
    void display(const RunData* data);

private:
    MetricPlot* addPlot(ChartKind kind, const char* name, QHBoxLayout* heading);
    void zoomTo(double from, double to);
    void redraw();

    const Theme& theme_;
    QTabBar* tuning_;
    QComboBox* metric_;
    const RunData* data_ = nullptr;
    std::vector<MetricPlot*> plots_;
    std::optional<std::pair<double, double>> zoom_; ///< Empty: the whole run, as it grows.
};

} // namespace paceline
