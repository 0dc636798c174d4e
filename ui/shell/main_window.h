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

/// The application's window. It holds the sidebar and the pages, and connects their signals, because the pages don't
/// know each other. Closing the window doesn't affect any run.
class MainWindow : public QWidget {
    Q_OBJECT

public:
    MainWindow(Theme& theme, const Launcher& launcher);

    /// Opens `target` on the page that suits it. It can be a run file, a run's directory or name, or a Python file to
    /// make a run file for. A failure is shown in a banner.
    void open(const QString& target);
    void openDemo();
    /// The paths of the open runs and of the open run file. A new window that opens them in this order ends on the
    /// Monitor page if this window shows it.
    [[nodiscard]] QStringList openPaths() const;

Q_SIGNALS:
    /// The application must build a new window to change the language.
    void languageChosen(const QString& code);

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void connectNavigation(Theme& theme);
    void connectStartPage();
    void connectConfigurePage();
    void connectRuns();
    void connectLaunching();
    void comparePolicies(const RunConfig& config);
    /// Loads the file into the editor, unless the user wants to keep unsaved edits, and then shows `page`.
    void openRunFile(const QString& path, Page page);
    void showPage(Page page);
    void askForRunFile();
    void showError(const QString& reason);

    RunActions actions_;
    RunCatalog catalog_;
    RunAlerts alerts_{catalog_, QDBusConnection::sessionBus()};
    Sidebar* sidebar_;
    Banner* errorBanner_;
    QStackedWidget* pages_;
    StartPage* start_;
    ConfigurePage* configure_;
    MonitorPage* monitor_;
    HostsPage* hosts_;
    RunsPage* runs_;
};

} // namespace paceline
