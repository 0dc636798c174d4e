#pragma once

#include "ui/figures/chart_builder.h"
#include "ui/pictures/picture.h"
#include "ui/theme/theme.h"

#include <QWidget>

class QLabel;
class QMenu;
class QPushButton;

namespace paceline {

class MetricPlot;

/// A card with one chart. Its title opens a menu of the other charts. A second menu sets the scale and the smoothing,
/// and saves the chart as a picture.
class ChartCard : public QWidget {
    Q_OBJECT

public:
    /// `number` ends the object names of the card's parts, as in chart0, chartChoice0 and chartOptions0.
    ChartCard(const Theme& theme, ChartBuilder& builder, int number);

    void display(const ChartChoice& choice, const ChartView& view);
    [[nodiscard]] MetricPlot& plot() const { return *plot_; }

Q_SIGNALS:
    /// The user has chosen another chart, scale or smoothing. The card changes only when display() is called.
    void chosen(const paceline::ChartChoice& choice);
    /// `picture` is the chart as it is shown, at the size for a file.
    void saveRequested(const paceline::Picture& picture);

private:
    void fillChartMenu(QMenu& menu);
    void fillOptionsMenu(QMenu& menu);
    void addChoiceAction(QMenu& menu, const QString& text, const ChartChoice& choice, bool isCurrent);
    void requestSave();
    void updateTitle();

    ChartBuilder& builder_;
    ChartChoice choice_;
    ChartView view_;
    QPushButton* title_;
    QLabel* note_;
    MetricPlot* plot_;
};

} // namespace paceline
