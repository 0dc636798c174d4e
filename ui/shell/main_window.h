#pragma once

#include "ui/monitor/run_actions.h"
#include "ui/shell/run_alerts.h"
#include "ui/shell/sidebar.h"

class QStackedWidget;

namespace paceline {

class Banner;
class ConfigurePage;
class HostsPage;
class MonitorPage;
class RunsPage;
class StartPage;

/// Wires the pages together. Closing it changes no run.
class MainWindow : public QWidget {
    Q_OBJECT

public:
    MainWindow(Theme& theme, const Launcher& launcher);

    /// A run file; a run's directory or name; or a Python file to make a run file for.
    void open(const QString& given);
    void openDemo();
    /// The runs and the run file, for another window to open.
    [[nodiscard]] QStringList openPaths() const;

Q_SIGNALS:
    void languageChosen(const QString& code);

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void connectConfigure();
    void connectRuns();
    void openFile(const QString& path, Page page);
    void turnTo(Page page);
    void browse();
    void showError(const QString& reason);

    RunActions actions_;
    RunCatalog catalog_;
    RunAlerts alerts_{catalog_, QDBusConnection::sessionBus()};
    Sidebar* sidebar_;
    Banner* error_;
    QStackedWidget* pages_;
    StartPage* start_;
    ConfigurePage* configure_;
    MonitorPage* monitor_;
    HostsPage* hosts_;
    RunsPage* runs_;
};

} // namespace paceline
