#include "ui/shell/main_window.h"

#include "core/runs/directory/run_index.h"
#include "ui/editor/configure_page.h"
#include "ui/hosts/hosts_page.h"
#include "ui/monitor/monitor_page.h"
#include "ui/runs/runs_page.h"
#include "ui/shell/file_drop.h"
#include "ui/start/start_page.h"
#include "ui/widgets/banner.h"

#include <QApplication>
#include <QBoxLayout>
#include <QCloseEvent>
#include <QFileDialog>
#include <QScreen>
#include <QStackedWidget>

namespace paceline {

MainWindow::MainWindow(Theme& theme, const Launcher& launcher)
    : actions_(launcher), sidebar_(new Sidebar(theme, catalog_)), errorBanner_(new Banner("windowError")),
      pages_(new QStackedWidget), start_(new StartPage(theme, catalog_)), configure_(new ConfigurePage(theme)),
      monitor_(new MonitorPage(theme, actions_)), hosts_(new HostsPage(theme, configure_->document())),
      runs_(new RunsPage(theme, catalog_, launcher)) {
    setWindowTitle(tr("Paceline"));
    setWindowIcon(QIcon(":/icons/paceline.svg"));
    resize(QSize(1440, 900).boundedTo(screen()->availableSize()));
    // The pages are in the order of the enum Page.
    for (QWidget* page : QWidgetList{start_, configure_, hosts_, monitor_, runs_}) {
        pages_->addWidget(page);
    }
    auto* column = new QVBoxLayout;
    column->addWidget(errorBanner_);
    column->addWidget(pages_, 1);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(sidebar_);
    layout->addLayout(column, 1);

    connectNavigation(theme);
    connectStartPage();
    connectConfigurePage();
    connectRuns();
    connectLaunching();
    showPage(Page::Start);
}

void MainWindow::connectNavigation(Theme& theme) {
    const auto showConfigurePage = [this] { showPage(Page::Configure); };
    addAction(tr("Open…"), QKeySequence::Open, this, &MainWindow::askForRunFile);
    addAction(tr("Quit"), QKeySequence(tr("Ctrl+Q")), this, &QWidget::close);
    connect(sidebar_, &Sidebar::pageChosen, this, &MainWindow::showPage);
    connect(sidebar_, &Sidebar::runChosen, this, &MainWindow::open);
    connect(sidebar_, &Sidebar::themeToggled, &theme, [&theme] { theme.setDark(!theme.isDark()); });
    connect(sidebar_, &Sidebar::languageChosen, this, &MainWindow::languageChosen);
    connect(runs_, &RunsPage::configureRequested, this, showConfigurePage);
    connect(monitor_, &MonitorPage::configureRequested, this, showConfigurePage);
    connect(hosts_, &HostsPage::configureRequested, this, showConfigurePage);
    connect(hosts_, &HostsPage::startRequested, this, [this] { showPage(Page::Start); });
    connect(new FileDrop(this), &FileDrop::dropped, this, &MainWindow::open);
}

void MainWindow::connectStartPage() {
    connect(start_, &StartPage::chosen, this, &MainWindow::open);
    connect(start_, &StartPage::created, this, [this](const QString& path) { openRunFile(path, Page::Hosts); });
    connect(start_, &StartPage::createdForPreview, this, [this](const QString& path) {
        openRunFile(path, Page::Configure);
        configure_->reveal("workload.dataset.root");
    });
    connect(start_, &StartPage::failed, this, &MainWindow::showError);
    connect(start_, &StartPage::openRequested, this, &MainWindow::askForRunFile);
    connect(start_, &StartPage::runsRequested, this, [this] { showPage(Page::Runs); });
    connect(&configure_->document(), &RunDocument::checked, start_,
            [this] { start_->addRecentFile(configure_->document().config().path); });
}

void MainWindow::connectConfigurePage() {
    connect(configure_, &ConfigurePage::openRequested, this, &MainWindow::askForRunFile);
    connect(configure_, &ConfigurePage::demoRequested, start_, &StartPage::openDemo);
    connect(configure_, &ConfigurePage::checkRequested, hosts_, &HostsPage::check);
    connect(hosts_, &HostsPage::checking, configure_, &ConfigurePage::setChecking);
    connect(hosts_, &HostsPage::checked, configure_, &ConfigurePage::setPreflight);
    connect(hosts_, &HostsPage::checkFailed, configure_, &ConfigurePage::showError);
    connect(hosts_, &HostsPage::saveRequested, this, [this] {
        if (configure_->document().isOpen() && !configure_->save(/*asNewFile=*/false)) {
            showPage(Page::Configure); // That page says why saving failed.
        }
    });
    connect(&configure_->document(), &RunDocument::checked, runs_,
            [this] { runs_->setSweepSource(configure_->document().config()); });
}

void MainWindow::connectRuns() {
    connect(&catalog_, &RunCatalog::failed, this, &MainWindow::showError);
    connect(runs_, &RunsPage::chosen, this, &MainWindow::open);
    connect(runs_, &RunsPage::deleted, monitor_, &MonitorPage::closeRun);
    connect(monitor_, &MonitorPage::shownRunChanged, sidebar_, &Sidebar::markWatched);
    connect(monitor_, &MonitorPage::problemFound, &alerts_, &RunAlerts::notifyOfProblem);
    connect(&alerts_, &RunAlerts::notified, this, [this] { QApplication::alert(this); });
    connect(&alerts_, &RunAlerts::chosen, this, [this](const QString& directory) {
        open(directory);
        setWindowState(windowState() & ~Qt::WindowMinimized);
        activateWindow();
    });
}

void MainWindow::connectLaunching() {
    connect(hosts_, &HostsPage::launchRequested, this, [this] { actions_.launch(configure_->config()); });
    connect(configure_, &ConfigurePage::launchRequested, this,
            [this](const RunConfig& config) { actions_.launch(config); });
    connect(configure_, &ConfigurePage::queueRequested, this,
            [this](const RunConfig& config) { actions_.launch(config, /*queued=*/true); });
    connect(configure_, &ConfigurePage::comparePoliciesRequested, this, &MainWindow::comparePolicies);
    connect(&actions_, &RunActions::launchFailed, configure_, &ConfigurePage::launchEnded);
    connect(&actions_, &RunActions::launchFailed, hosts_, &HostsPage::launchEnded);
    connect(&actions_, &RunActions::launched, this, [this](const RunDirectory& run) {
        configure_->launchEnded();
        hosts_->launchEnded();
        catalog_.refresh();
        open(run.path());
    });
}

void MainWindow::comparePolicies(const RunConfig& config) {
    if (runs_->isBusy()) {
        configure_->launchEnded(
            tr("Nothing was queued, since the last action on the Runs page is not done yet. Try again in a moment."));
        return;
    }
    runs_->comparePolicies(config);
    showPage(Page::Runs);
    configure_->launchEnded();
}

QStringList MainWindow::openPaths() const {
    const RunDocument& document = configure_->document();
    const QStringList runFile = document.isOpen() ? QStringList{document.config().path} : QStringList();
    return pages_->currentWidget() == monitor_ ? runFile + monitor_->openPaths() : monitor_->openPaths() + runFile;
}

void MainWindow::open(const QString& target) {
    try {
        const QFileInfo file(target);
        const bool hasRunFileSuffix = QStringList{"yaml", "yml", "json"}.contains(file.suffix().toLower());
        const bool mayBeRunName = !file.exists() && !hasRunFileSuffix;
        if (file.isDir() || mayBeRunName) {
            monitor_->open(file.isDir() ? RunDirectory::open(target) : findRun(target));
            showPage(Page::Monitor);
        } else if (file.suffix() == "py") {
            showPage(Page::Start);
            start_->proposeRunFileFor(file.absoluteFilePath());
        } else if (QStringList{"jsonl", "csv", "parquet"}.contains(file.suffix().toLower())) {
            showPage(Page::Start);
            start_->proposeFineTuneOn(file.absoluteFilePath());
        } else {
            openRunFile(file.absoluteFilePath(), Page::Configure);
        }
    } catch (const Failure& failure) {
        showError(wording(failure.reason()));
    }
}

void MainWindow::openDemo() {
    start_->openDemo();
}

void MainWindow::openRunFile(const QString& path, Page page) {
    try {
        if (configure_->mayClose()) {
            configure_->open(path);
            showPage(page);
        }
    } catch (const Failure& failure) {
        showError(wording(failure.reason()));
    }
}

void MainWindow::showPage(Page page) {
    if (page == Page::Hosts || page == Page::Runs) {
        // These pages use the run file. Asking for it commits what the user has just typed into a form.
        configure_->config();
    }
    pages_->setCurrentIndex(static_cast<int>(page));
    pages_->setFocus();
    sidebar_->markCurrentPage(page);
    errorBanner_->hide();
}

void MainWindow::askForRunFile() {
    const QString path = QFileDialog::getOpenFileName(this, tr("Open a run file"), {},
                                                      tr("Run files (*.yaml *.yml *.json);;All files (*)"));
    if (!path.isEmpty()) {
        open(path);
    }
}

void MainWindow::showError(const QString& reason) {
    errorBanner_->showMessage(reason, "danger", tr("Dismiss"), [this] { errorBanner_->hide(); });
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(configure_->mayClose());
}

} // namespace paceline
