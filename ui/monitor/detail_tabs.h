#pragma once

#include "ui/monitor/log_pane.h"
#include "ui/monitor/run_notice.h"
#include "ui/widgets/table_view.h"

class QScrollArea;
class QTabWidget;
class QVBoxLayout;

namespace paceline {

/// The tables, diagnoses and logs under the timeline. Only the tab in view is kept up to date.
class DetailTabs : public QWidget {
    Q_OBJECT

public:
    /// `actions` must outlive this.
    DetailTabs(const Theme& theme, const NoticeActions& actions);

    void display(const OpenRun* run);
    void showLog(int rank);
    void searchLogs();
    /// Turns to the ranks' breakdown of a stretch of the timeline. Without one, that tab is of the whole run.
    void breakDown(std::optional<std::pair<double, double>> stretch);
    /// Selects a rank's row of the breakdown.
    void pointOut(std::optional<int> rank);

Q_SIGNALS:
    void rankSelected(std::optional<int> rank);

private:
    void refresh();
    void showDiagnoses();

    const NoticeActions& actions_;
    const OpenRun* run_ = nullptr;
    std::optional<std::pair<double, double>> stretch_;
    QTabWidget* tabs_;
    QLabel* caption_;
    TableView* ranks_;
    TableView* time_;
    TableView* events_;
    TableView* guard_;
    TableView* hosts_;
    TableView* checkpoints_;
    LogPane* logs_;
    QScrollArea* diagnoses_;
    QVBoxLayout* diagnosisList_;
    QList<Banner*> banners_;
};

} // namespace paceline
