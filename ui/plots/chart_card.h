#pragma once

#include "ui/figures/charts.h"
#include "ui/pictures/picture.h"
#include "ui/theme/theme.h"

#include <QWidget>

class QLabel;
class QMenu;
class QPushButton;

namespace paceline {

class MetricPlot;

/// A chart under its title, which is a menu of the other charts, and a menu of how to draw it.
class ChartCard : public QWidget {
    Q_OBJECT

public:
    /// Its parts are named after `number`: chart0, chartChoice0, chartOptions0.
    ChartCard(const Theme& theme, Charts& charts, int number);

    void display(const ChartChoice& choice, const ChartView& view);
    [[nodiscard]] MetricPlot& plot() const { return *plot_; }

Q_SIGNALS:
    void chosen(const paceline::ChartChoice& choice);
    /// The chart as it is shown, at a size for saving.
    void saveRequested(const paceline::Picture& picture);

private:
    void offerCharts(QMenu& menu);
    void offerOptions(QMenu& menu);
    void showTitle();

    Charts& charts_;
    ChartChoice choice_;
    ChartView view_;
    QPushButton* title_;
    QLabel* note_;
    MetricPlot* plot_;
};

} // namespace paceline
