#pragma once

#include "ui/plots/chart_card.h"
#include "ui/plots/chart_legend.h"
#include "ui/widgets/picture_export.h"

#include <QComboBox>
#include <QTabBar>

#include <map>

namespace paceline {

/// Shows up to four charts side by side, which share their x axis, zoom and cursor. Tabs choose the group of charts.
class ChartRow : public QWidget {
    Q_OBJECT

public:
    explicit ChartRow(const Theme& theme);

    /// Shows one run, or overlays several. The runs must stay alive until they are replaced. Call it again whenever
    /// they have grown: the zoom is kept as long as the runs are the same.
    void display(const std::vector<const RunData*>& runs);
    /// Gives a rank a line of its own in the charts that show many ranks as one band.
    void pinRank(std::optional<int> rank);

Q_SIGNALS:
    /// The user has clicked in a chart. `seconds` is that position on the first run's clock.
    void picked(double seconds);

private:
    QLayout* makeToolBar();
    void connectCard(int cardIndex);
    void updateTabs();
    void updateLegend();
    void changeAxis();
    /// The range is widened to a few steps at least, and moved to lie within the run.
    void zoomTo(double from, double to);
    void redraw();
    /// Where the x axis ends when it shows the whole run.
    [[nodiscard]] double axisEnd() const;
    /// Converts a position from one axis to another, such as from a step to a time, by the progress of the first run.
    [[nodiscard]] double convertPosition(double position, Axis from, Axis to) const;

    ChartBuilder builder_;
    QList<ChartGroup> groups_;
    /// The charts that the user has chosen in place of the default ones, by the indices of the group and the card.
    std::map<std::pair<int, int>, ChartChoice> userChoices_;
    ChartView view_;
    /// The range of the x axis. If it is empty, the charts show the whole run, and follow it as it grows.
    std::optional<std::pair<double, double>> zoom_;
    QTabBar* tabs_;
    ChartLegend* legend_;
    QPushButton* wholeRunButton_;
    QComboBox* axisChoice_;
    Banner* exportBanner_;
    PictureExport pictureExport_;
    QList<ChartCard*> cards_;
};

} // namespace paceline
