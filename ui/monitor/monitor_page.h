#pragma once

#include "ui/monitor/change_bar.h"
#include "ui/monitor/detail_tabs.h"
#include "ui/monitor/run_actions.h"
#include "ui/monitor/run_session.h"
#include "ui/monitor/tile_row.h"
#include "ui/plots/chart_row.h"
#include "ui/timeline/timeline_card.h"
#include "ui/widgets/banner.h"

#include <QPointer>
#include <QStackedWidget>

namespace paceline {

/// One run, live or replayed.
class MonitorPage : public QStackedWidget {
    Q_OBJECT

public:
    MonitorPage(const Theme& theme, RunActions& actions);

    void open(const RunDirectory& run);

Q_SIGNALS:
    void configureRequested();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QPushButton* makeMoreButton(const Theme& theme);
    void connectActions();
    /// What needs doing whether or not the page is shown.
    void attend();
    void refresh();
    void refreshButtons();
    void refreshNotice();
    void stopOrResume();
    void exportAs(RunActions::Export kind, const QString& suffix, const QString& filter);
    [[nodiscard]] const RunDirectory& run() const { return session_->data().directory(); }

    RunActions& actions_;
    std::unique_ptr<RunSession> session_;
    bool commanding_ = false;
    int adoptions_ = 0;
    QString question_; ///< The id of the last that was put.
    QPointer<QWidget> dialog_;
    QLabel* title_;
    QLabel* state_;
    QLabel* setUp_;
    QPushButton* change_;
    ChangeBar* changeBar_;
    QPushButton* report_;
    QPushButton* primary_;
    Banner* notice_;  ///< About the run.
    Banner* outcome_; ///< About what the user last did.
    TileRow* tiles_;
    ChartRow* charts_;
    TimelineCard* timeline_;
    DetailTabs* details_;
};

} // namespace paceline
