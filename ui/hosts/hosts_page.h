#pragma once

#include "ui/widgets/banner.h"
#include "ui/widgets/host_check.h"

namespace paceline {

class HostBoard;
class RunDocument;
class Theme;

/// The user's hosts, which of them the open run file uses, and what checking it on them found.
class HostsPage : public QWidget {
    Q_OBJECT

public:
    HostsPage(const Theme& theme, RunDocument& document);

    /// Starts a preflight of the run file, whether or not the page is shown. It does nothing while one is running, or
    /// if the file has errors.
    void check();
    void cancelCheck();
    /// Ends the wait for a launch from this page; `reason` is why it failed, if it did.
    void launchEnded(const QString& reason = {});

Q_SIGNALS:
    void checking(bool running);
    /// These follow checking(false). After a cancelled check, neither does.
    void checked(const paceline::Preflight& result);
    void checkFailed(const QString& reason);
    void startRequested();
    void configureRequested();
    void launchRequested();
    void saveRequested();

private:
    void startCheck(bool installPackages);
    void endCheck(const std::optional<Preflight>& result, const QString& reason);
    void refresh();
    void refreshNotice();
    void report(const QString& text, const QString& tone, const std::function<void()>& undo);

    RunDocument& document_;
    QString path_;
    QJsonObject checkedSettings_;
    std::optional<Preflight> result_;
    QString activity_;
    QString error_;
    bool launching_ = false;
    QLabel* file_;
    QLabel* edited_;
    QPushButton* checkButton_;
    QPushButton* launch_;
    Banner* notice_;  ///< About the run.
    Banner* outcome_; ///< About what the user last did.
    HostBoard* board_;
    HostCheck check_;
};

} // namespace paceline
