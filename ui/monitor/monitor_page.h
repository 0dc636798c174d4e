#pragma once

#include "ui/monitor/run_notice.h"
#include "ui/theme/theme.h"

#include <QStackedWidget>

class QCheckBox;
class QSplitter;

namespace paceline {

class ChangeBar;
class ChartRow;
class DetailTabs;
class RunHeader;
class RunTabs;
class TileRow;
class TimelineCard;

/// The Monitor page, which shows live and finished runs in the same way.
///
/// Each open run has a tab. Under the tabs are the current run's header, tiles, charts, timeline and tables. The charts
/// can also overlay all open runs. This class only lays those widgets out, connects them and has them refreshed.
class MonitorPage : public QStackedWidget {
    Q_OBJECT

public:
    MonitorPage(const Theme& theme, RunActions& actions);

    void open(const RunDirectory& run);
    /// Closes a run's tab, if it has one. The run itself goes on.
    void closeRun(const QString& path);
    [[nodiscard]] QStringList openPaths() const;

Q_SIGNALS:
    void configureRequested();
    /// `runId` is empty if no run is open.
    void shownRunChanged(const QString& runId);
    /// A severe problem has newly been diagnosed in one of the open runs.
    void problemFound(const paceline::RunDirectory& run, const QString& text);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// Lays out all that the page shows while a run is open.
    QWidget* makeRunView();
    void bindNoticeActions(RunActions& actions);
    void connectWidgets(RunActions& actions);
    void connectRun(OpenRun& run);
    void openChangeBar(const QString& key, const QString& proposedValue);
    void showCurrentRun();
    /// Refreshes the header, the charts and the timeline. That happens four times a second while the run trains.
    void refreshCharts();
    /// Refreshes the tiles and the detail tabs. That happens only once a second, so that their numbers can be read.
    void refreshTables();
    /// While the tab with texts and images is in view, it takes the place of the timeline.
    void makeRoomForMedia(bool isShown);
    /// Divides the height between charts, timeline and tables. It does so only when the number of ranks changes, so
    /// that the splitter otherwise stays where the user has dragged it.
    void divideHeight();

    NoticeActions noticeActions_;
    RunTabs* runs_;
    QWidget* tabRow_; ///< It is shown only if several runs are open.
    Banner* outcome_; ///< Says how the user's last action turned out.
    RunHeader* header_;
    ChangeBar* changeBar_;
    TileRow* tiles_;
    Banner* notice_; ///< Says what matters most about the run.
    QCheckBox* overlay_;
    ChartRow* charts_;
    TimelineCard* timeline_;
    DetailTabs* details_;
    QSplitter* sections_;
    QList<int> heightsWithTimeline_;
    int ranksOfHeights_ = -1; ///< The number of ranks for which the height was last divided.
};

} // namespace paceline
