#pragma once

#include "ui/monitor/open_run.h"
#include "ui/shared/run_exports.h"
#include "ui/theme/theme.h"

class QLabel;
class QPushButton;

namespace paceline {

class Banner;

/// A run's name and state, the buttons that act on it, and how the last action turned out.
class RunHeader : public QWidget {
    Q_OBJECT

public:
    /// `outcome` is the banner for that last.
    RunHeader(const Theme& theme, RunActions& actions, Banner& outcome);

    void display(OpenRun* run);

Q_SIGNALS:
    void changeRequested();

private:
    QPushButton* makeMoreButton(const Theme& theme);
    void connectActions();
    void refresh();
    void stopOrResume();

    RunActions& actions_;
    Banner& outcome_;
    RunExports exports_;
    OpenRun* run_ = nullptr;
    Stage stage_ = Stage::Starting;
    bool commanding_ = false;
    QLabel* title_;
    QLabel* state_;
    QLabel* setUp_;
    QPushButton* change_;
    QPushButton* report_;
    QPushButton* primary_;
};

} // namespace paceline
