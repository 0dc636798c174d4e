#pragma once

#include "ui/widgets/banner.h"
#include "ui/widgets/host_check.h"

namespace paceline {

class HostGrid;
class RunDocument;
class Theme;

/// The Hosts page. It shows the user's hosts, lets the user tick those that the open run file trains on, and runs a
/// preflight check on them. HostGrid holds the cards; this class holds the buttons and the banners above them.
class HostsPage : public QWidget {
    Q_OBJECT

public:
    HostsPage(const Theme& theme, RunDocument& document);

    /// Starts a preflight of the run file, whether or not the page is shown. It does nothing while one is running, or
    /// if the file has errors.
    void check();
    void cancelCheck();
    /// Enables the buttons again after a launch from this page. `reason` says why the launch failed, if it did.
    void launchEnded(const QString& reason = {});

Q_SIGNALS:
    void checking(bool running);
    /// Either checked() or checkFailed() follows checking(false), unless the check was cancelled.
    void checked(const paceline::Preflight& result);
    void checkFailed(const QString& reason);
    /// The user wants the Start page, to create or open a run file.
    void startRequested();
    void configureRequested();
    void launchRequested();
    void saveRequested();

private:
    void addShortcuts();
    void startCheck(bool installPackages);
    void endCheck(const std::optional<Preflight>& result, const QString& failure);
    void discardCheck();
    void refresh();
    [[nodiscard]] QString runFileSummary() const;
    /// Why the run file can be neither checked nor launched. It is empty if it can.
    [[nodiscard]] QString notReadyReason() const;
    void refreshNotice();
    void showCheckResult(const Preflight& result);
    /// Shows a notice with a button that leads to the Configure page.
    void showConfigureNotice(const QString& text, const QString& tone);
    void showOutcome(const QString& text, const QString& tone, const std::function<void()>& undo);

    RunDocument& document_;
    QString runFilePath_;
    QJsonObject checkedSettingsJson_; ///< The settings at the start of the last check.
    std::optional<Preflight> checkResult_;
    QString checkActivity_; ///< What the running check is doing.
    QString checkFailure_;  ///< Why the last check has no result.
    bool isLaunching_ = false;
    QLabel* fileLabel_;
    QLabel* editedLabel_;
    QPushButton* checkButton_;
    QPushButton* launchButton_;
    Banner* notice_;  ///< Shows the state of the run file and its check.
    Banner* outcome_; ///< Shows the outcome of the user's last action.
    HostGrid* grid_;
    HostCheck check_;
};

} // namespace paceline
