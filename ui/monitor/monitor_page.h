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

/// The open runs, live or replayed: one at a time, or with their charts laid over each other.
class MonitorPage : public QStackedWidget {
    Q_OBJECT

public:
    MonitorPage(const Theme& theme, RunActions& actions);

    void open(const RunDirectory& run);
    /// Forgets a run, if it is open.
    void closeRun(const QString& path);
    [[nodiscard]] QStringList openPaths() const;

Q_SIGNALS:
    void configureRequested();
    /// The id of the run that is shown now; empty if there is none.
    void watching(const QString& runId);
    void troubled(const paceline::RunDirectory& run, const QString& text);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void connectParts(RunActions& actions);
    void follow(OpenRun& run);
    void turnToCurrent();
    /// What moves: four times a second while the run trains.
    void refreshPictures();
    /// What is read: once a second.
    void refreshFigures();
    void shareHeight();

    NoticeActions noticeActions_;
    RunTabs* runs_;
    QWidget* tabRow_; ///< Shown for more than one run.
    Banner* outcome_; ///< About what the user last did.
    RunHeader* header_;
    ChangeBar* changeBar_;
    TileRow* tiles_;
    Banner* notice_; ///< About the run.
    QCheckBox* overlay_;
    ChartRow* charts_;
    TimelineCard* timeline_;
    DetailTabs* details_;
    QSplitter* sections_;
    int sharedFor_ = -1; ///< The number of ranks for which the sections last shared their height.
};

} // namespace paceline
