#pragma once

#include "ui/monitor/open_run.h"
#include "ui/shared/run_exports.h"
#include "ui/theme/theme.h"

class QLabel;
class QPushButton;

namespace paceline {

class Banner;
class FolderExport;

/// The top row of the Monitor page: the run's name, stage and set-up, and the buttons that act on the run.
class RunHeader : public QWidget {
    Q_OBJECT

public:
    /// The result of each action is shown in `outcome`.
    RunHeader(const Theme& theme, RunActions& actions, Banner& outcome);

    /// `run` is null if no run is open.
    void display(OpenRun* run);
    /// Asks where to put the newest weights of a fine-tune, and exports them.
    void exportFolder();

Q_SIGNALS:
    /// The user wants to change a setting.
    void changeRequested();

private:
    QPushButton* makeMoreButton(const Theme& theme);
    void connectActions();
    void showOutcome(const QString& text, const QString& tone);
    void refresh();
    void refreshButtons();
    [[nodiscard]] QString stopOrResumeText() const;
    void stopOrResume();
    /// Asks the user, in a modal dialog, whether to stop without saving.
    bool confirmKill();

    RunActions& actions_;
    Banner& outcome_;
    RunExports exports_;
    OpenRun* run_ = nullptr;
    FolderExport* folderExport_ = nullptr;
    RunStage shownStage_ = RunStage::Starting;
    bool isCommandPending_ = false;
    QLabel* title_;
    QLabel* stageBadge_;
    QLabel* setUp_;
    QPushButton* changeButton_;
    QPushButton* reportButton_;
    QPushButton* stopOrResumeButton_;
};

} // namespace paceline
