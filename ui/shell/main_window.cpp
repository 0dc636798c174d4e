#include "ui/shell/main_window.h"

#include "core/runs/directory/run_index.h"
#include "ui/editor/configure_page.h"
#include "ui/hosts/hosts_page.h"
#include "ui/monitor/monitor_page.h"
#include "ui/runs/runs_page.h"
#include "ui/shell/file_drop.h"
#include "ui/start/start_page.h"

#include <QApplication>
#include <QBoxLayout>
#include <QCloseEvent>
#include <QFileDialog>
#include <QScreen>

namespace paceline {

MainWindow::MainWindow(Theme& theme, const Launcher& launcher)
    : actions_(launcher), sidebar_(new Sidebar(theme, catalog_)), error_(new Banner("windowError")),
      pages_(new QStackedWidget), start_(new StartPage(theme, catalog_)), configure_(new ConfigurePage(theme)),
      monitor_(new MonitorPage(theme, actions_)), hosts_(new HostsPage(theme, configure_->document())),
      runs_(new RunsPage(theme, catalog_, launcher)) {
    setWindowTitle(tr("Paceline"));
    setWindowIcon(QIcon(":/icons/paceline.svg"));
    resize(QSize(1440, 900).boundedTo(screen()->availableSize()));
    for (QWidget* page : QWidgetList{start_, configure_, hosts_, monitor_, runs_}) {
        pages_->addWidget(page);
    }
    auto* column = new QVBoxLayout;
    column->addWidget(error_);
    column->addWidget(pages_, 1);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(sidebar_);
    layout->addLayout(column, 1);

    const auto toConfigure = [this] { turnTo(Page::Configure); };
    addAction(tr("Open…"), QKeySequence::Open, this, &MainWindow::browse);
    addAction(tr("Quit"), QKeySequence(tr("Ctrl+Q")), this, &QWidget::close);
    connect(sidebar_, &Sidebar::pageChosen, this, &MainWindow::turnTo);
    connect(sidebar_, &Sidebar::runChosen, this, &MainWindow::open);
    connect(sidebar_, &Sidebar::themeToggled, &theme, [&theme] { theme.setDark(!theme.isDark()); });
    connect(sidebar_, &Sidebar::languageChosen, this, &MainWindow::languageChosen);
    connect(runs_, &RunsPage::configureRequested, this, toConfigure);
    connect(monitor_, &MonitorPage::configureRequested, this, toConfigure);
    connect(hosts_, &HostsPage::configureRequested, this, toConfigure);
    connect(hosts_, &HostsPage::startRequested, this, [this] { turnTo(Page::Start); });
    connect(hosts_, &HostsPage::launchRequested, this, [this] { actions_.launch(configure_->config()); });
    connect(start_, &StartPage::chosen, this, &MainWindow::open);
    connect(start_, &StartPage::created, this, [this](const QString& path) { openFile(path, Page::Hosts); });
    connect(start_, &StartPage::failed, this, &MainWindow::showError);
    connect(start_, &StartPage::openRequested, this, &MainWindow::browse);
    connect(start_, &StartPage::runsRequested, this, [this] { turnTo(Page::Runs); });
    connect(&configure_->document(), &RunDocument::checked, start_,
            [this] { start_->remember(configure_->document().config().path); });
    connect(new FileDrop(this), &FileDrop::dropped, this, &MainWindow::open);
    connectConfigure();
    connectRuns();
    turnTo(Page::Start);
}

void MainWindow::connectConfigure() {
    connect(configure_, &ConfigurePage::openRequested, this, &MainWindow::browse);
    connect(configure_, &ConfigurePage::demoRequested, start_, &StartPage::openDemo);
    connect(configure_, &ConfigurePage::checkRequested, hosts_, &HostsPage::check);
    connect(hosts_, &HostsPage::checking, configure_, &ConfigurePage::setChecking);
    connect(hosts_, &HostsPage::checked, configure_, &ConfigurePage::setPreflight);
    connect(hosts_, &HostsPage::checkFailed, configure_, &ConfigurePage::showError);
    connect(hosts_, &HostsPage::saveRequested, this, [this] {
        if (configure_->document().isOpen() && !configure_->save(false)) {
            turnTo(Page::Configure);
        }
    });
    connect(&configure_->document(), &RunDocument::checked, runs_,
            [this] { runs_->setSweepSource(configure_->document().config()); });
    connect(configure_, &ConfigurePage::launchRequested, this,
            [this](const RunConfig& config) { actions_.launch(config); });
    connect(configure_, &ConfigurePage::queueRequested, this,
            [this](const RunConfig& config) { actions_.launch(config, true); });
    connect(configure_, &ConfigurePage::comparePoliciesRequested, this, [this](const RunConfig& config) {
        if (runs_->isBusy()) {
            configure_->launchEnded(tr(
                "Nothing was queued, since the last action on the Runs page is not done yet. Try again in a moment."));
            return;
        }
        runs_->comparePolicies(config);
        turnTo(Page::Runs);
        configure_->launchEnded();
    });
}

void MainWindow::connectRuns() {
    connect(&catalog_, &RunCatalog::failed, this, &MainWindow::showError);
    connect(runs_, &RunsPage::chosen, this, &MainWindow::open);
    connect(runs_, &RunsPage::deleted, monitor_, &MonitorPage::closeRun);
    connect(monitor_, &MonitorPage::watching, sidebar_, &Sidebar::markWatched);
    connect(monitor_, &MonitorPage::troubled, &alerts_, &RunAlerts::tellOfTrouble);
    connect(&alerts_, &RunAlerts::raised, this, [this] { QApplication::alert(this); });
    connect(&alerts_, &RunAlerts::chosen, this, [this](const QString& directory) {
        open(directory);
        setWindowState(windowState() & ~Qt::WindowMinimized);
        activateWindow();
    });
    connect(&actions_, &RunActions::launchFailed, configure_, &ConfigurePage::launchEnded);
    connect(&actions_, &RunActions::launchFailed, hosts_, &HostsPage::launchEnded);
    connect(&actions_, &RunActions::launched, this, [this](const RunDirectory& run) {
        configure_->launchEnded();
        hosts_->launchEnded();
        catalog_.refresh();
        open(run.path());
    });
}

QStringList MainWindow::openPaths() const {
    const RunDocument& document = configure_->document();
    const QStringList file = document.isOpen() ? QStringList{document.config().path} : QStringList();
    return pages_->currentWidget() == monitor_ ? file + monitor_->openPaths() : monitor_->openPaths() + file;
}

void MainWindow::open(const QString& given) {
    try {
        const QFileInfo file(given);
        const bool namedLikeFile = QStringList{"yaml", "yml", "json"}.contains(file.suffix().toLower());
        if (file.isDir() || (!file.exists() && !namedLikeFile)) {
            monitor_->open(file.isDir() ? RunDirectory::open(given) : findRun(given));
            turnTo(Page::Monitor);
        } else if (file.suffix() == "py") {
            turnTo(Page::Start);
            start_->offerFor(file.absoluteFilePath());
        } else {
            openFile(file.absoluteFilePath(), Page::Configure);
        }
    } catch (const Failure& failure) {
        showError(wording(failure.reason()));
    }
}

void MainWindow::openDemo() {
    start_->openDemo();
}

void MainWindow::openFile(const QString& path, Page page) {
    try {
        if (configure_->mayClose()) {
            configure_->open(path);
            turnTo(page);
        }
    } catch (const Failure& failure) {
        showError(wording(failure.reason()));
    }
}

void MainWindow::turnTo(Page page) {
    if (page == Page::Hosts || page == Page::Runs) {
        configure_->config(); // Takes in what was typed a moment ago.
    }
    pages_->setCurrentIndex(static_cast<int>(page));
    pages_->setFocus();
    sidebar_->mark(page);
    error_->hide();
}

void MainWindow::browse() {
    const QString path = QFileDialog::getOpenFileName(this, tr("Open a run file"), {},
                                                      tr("Run files (*.yaml *.yml *.json);;All files (*)"));
    if (!path.isEmpty()) {
        open(path);
    }
}

void MainWindow::showError(const QString& reason) {
    error_->say(reason, "danger", tr("Dismiss"), [this] { error_->hide(); });
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(configure_->mayClose());
}

} // namespace paceline
