#pragma once

#include "ui/plots/chart_card.h"
#include "ui/plots/chart_legend.h"
#include "ui/widgets/picture_export.h"

#include <QComboBox>
#include <QTabBar>

namespace paceline {

/// Up to four charts side by side with one x axis, zoom and cursor, under tabs that choose which.
class ChartRow : public QWidget {
    Q_OBJECT

public:
    explicit ChartRow(const Theme& theme);

    /// One run, or several to lay over each other. They must stay alive until they are replaced. The zoom is kept
    /// while they are the same.
    void display(const std::vector<const RunData*>& runs);
    /// Gives a rank its own line where the others are a band.
    void keepRank(std::optional<int> rank);

Q_SIGNALS:
    /// The user has clicked on this moment of the first run's clock.
    void picked(double seconds);

private:
    void connectCard(int place);
    void showGroups();
    void showLegend();
    void changeAxis();
    void zoomTo(double from, double to);
    void redraw();
    [[nodiscard]] double wholeEnd() const;
    /// Where the first run stood when its axis `from` read `value`.
    [[nodiscard]] double convert(double value, Axis from, Axis to) const;

    Charts charts_;
    QList<ChartGroup> groups_;
    std::map<std::pair<int, int>, ChartChoice> choices_; ///< The user's own, by group and place.
    ChartView view_;
    std::optional<std::pair<double, double>> zoom_; ///< Empty: the whole run, as it grows.
    QTabBar* tabs_;
    ChartLegend* legend_;
    QPushButton* whole_;
    QComboBox* axis_;
    Banner* saved_;
    PictureExport pictures_;
    QList<ChartCard*> cards_;
};

} // namespace paceline
