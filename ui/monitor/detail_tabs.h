#pragma once

#include "ui/monitor/log_pane.h"
#include "ui/monitor/media_pane.h"
#include "ui/monitor/run_notice.h"
#include "ui/widgets/table_view.h"

class QScrollArea;
class QTabWidget;
class QVBoxLayout;

namespace paceline {

/// The tabs under the timeline, with a run's tables, texts, images, diagnoses and logs. Only the tab in view is kept up
/// to date.
class DetailTabs : public QWidget {
    Q_OBJECT

public:
    /// `actions` must outlive this widget.
    DetailTabs(const Theme& theme, const NoticeActions& actions);

    /// `run` is null if no run is open.
    void display(const OpenRun* run);
    void showLog(int rank);
    /// Turns to the Logs tab, and puts the cursor into its search field.
    void searchLogs();
    /// Turns to the Time tab, which shows how each rank spent an interval of the run's clock. Without an interval, that
    /// tab covers the whole run, and the current tab stays in view.
    void showTimeBreakdown(std::optional<std::pair<double, double>> interval);
    /// Selects a rank's row in the Time tab, or clears the selection there.
    void selectBreakdownRow(std::optional<int> rank);

Q_SIGNALS:
    /// The user has selected a row in the Ranks tab, or cleared the selection.
    void rankSelected(std::optional<int> rank);
    /// The tab with texts and images has come into view, or has left it. It needs more height than the others.
    void mediaShown(bool isShown);

private:
    void setUpDiagnosisTab();
    void refreshMediaTab();
    void refreshCurrentTab();
    [[nodiscard]] QString breakdownCaption() const;
    void showGuardChanges();
    void showDiagnoses();

    const NoticeActions& actions_;
    const OpenRun* run_ = nullptr;
    std::optional<std::pair<double, double>> breakdownInterval_;
    QTabWidget* tabs_;
    QLabel* caption_;
    TableView* ranks_;
    TableView* time_;
    TableView* events_;
    TableView* guard_; ///< The verdicts of Local SGD's divergence guard. The tab is hidden for other runs.
    TableView* hosts_;
    TableView* checkpoints_;
    LogPane* logs_;
    MediaPane* media_; ///< The tab is hidden until the run has logged a text or an image.
    QScrollArea* diagnoses_;
    QVBoxLayout* diagnosisList_;
    QList<Banner*> diagnosisBanners_; ///< They are reused, and those that aren't needed are hidden.
};

} // namespace paceline
