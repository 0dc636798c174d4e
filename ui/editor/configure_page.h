#pragma once

#include "ui/shared/run_document.h"
#include "ui/theme/theme.h"

#include <QStackedWidget>

class QHBoxLayout;
class QLabel;
class QPushButton;
class QTabBar;

namespace paceline {

class Banner;
class PredictionCard;
class ProblemSummary;
class SettingsForm;
class YamlPane;
struct Preflight;

/// The page on which a run file is edited, with forms at the left and the YAML text at the right.
///
/// The page owns the RunDocument that all of its parts show. It doesn't check hosts or launch runs itself. It emits a
/// signal, and the main window reports back through setChecking(), setPreflight() and launchEnded().
class ConfigurePage : public QStackedWidget {
    Q_OBJECT

public:
    explicit ConfigurePage(const Theme& theme);
    ~ConfigurePage() override;

    /// Throws a Failure if the file can't be read.
    void open(const QString& path);
    /// Asks the user what to do with unsaved changes, if there are any. Returns false if the file must stay open.
    bool mayClose();
    /// Returns true if nothing is left unsaved. If saving fails, the page shows the reason.
    bool save(bool asNewFile);
    void showError(const QString& reason);
    /// The validated run file. Text that has been typed but not yet committed is applied first.
    const RunConfig& config();
    [[nodiscard]] RunDocument& document() { return document_; }
    /// Enables the launch buttons again after a request to launch, queue or compare. `failureReason` is empty if the
    /// request succeeded.
    void launchEnded(const QString& failureReason = {});
    /// Focuses the control of a setting, such as `ddp.anchor` or `cluster.hosts[1].devices`. If it has no control, its
    /// line in the YAML pane gets the focus.
    void reveal(const QString& key);

    /// While the hosts are being checked, nothing can be launched.
    void setChecking(bool checking);
    /// Ends the check, and shows its result. The result belongs to the settings as they were at setChecking(true).
    void setPreflight(const Preflight& result);

Q_SIGNALS:
    void openRequested();
    void demoRequested();
    // The next four are emitted only for a run file without errors.
    void checkRequested();
    void launchRequested(const paceline::RunConfig& config);
    void queueRequested(const paceline::RunConfig& config);
    void comparePoliciesRequested(const paceline::RunConfig& config);

private:
    QHBoxLayout* makeHeader(const Theme& theme);
    QPushButton* makeFileMenuButton(const Theme& theme);
    void fillLaunchMenu();
    QWidget* makeSplitter();

    void commitTypedText();
    void refresh();
    /// Says why nothing can be launched now. It is empty if a launch can start.
    [[nodiscard]] QString launchBlockedReason() const;
    void refreshDiskNotice();
    void goTo(const QString& key, int line);
    void setYamlVisible(bool visible);

    bool isReadyToUseHosts();
    void requestCheck();
    /// Emits one of the signals that start runs, and disables the launch buttons until launchEnded().
    void requestLaunch(void (ConfigurePage::*signal)(const RunConfig&));

    [[nodiscard]] bool hasUnsavedWork();
    /// Returns true unless the file has changed on disk, and the user declines to overwrite it.
    bool confirmOverwrite();

    RunDocument document_;
    bool isLaunching_ = false;
    bool isChecking_ = false;
    QLabel* title_;
    QLabel* editedMark_;
    QPushButton* undoButton_;
    QPushButton* redoButton_;
    QPushButton* toggleYamlButton_;
    QPushButton* checkButton_;
    QPushButton* launchButton_;
    QPushButton* launchMenuButton_;
    QPushButton* compareButton_;
    QTabBar* tabs_;
    SettingsForm* form_;
    PredictionCard* predictionCard_;
    YamlPane* yamlPane_;
    QWidget* rightColumn_; ///< It holds the prediction card and the YAML pane.
    Banner* diskNotice_;
    ProblemSummary* problemSummary_;
};

} // namespace paceline
