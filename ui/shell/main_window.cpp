#include "ui/shell/main_window.h"

#include "core/journal/run_index.h"
#include "core/support/files.h"
#include "ui/editor/configure_page.h"
#include "ui/hosts/hosts_page.h"
#include "ui/monitor/monitor_page.h"
#include "ui/runs/runs_page.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QFileDialog>
#include <QScreen>

namespace paceline {

MainWindow::MainWindow(Theme& theme, const Launcher& launcher)
    : actions_(launcher), sidebar_(new Sidebar(theme, catalog_)), error_(new Banner("windowError")),
      pages_(new QStackedWidget), configure_(new ConfigurePage(theme)), monitor_(new MonitorPage(theme, actions_)),
      hosts_(new HostsPage) {
    setWindowTitle(tr("Paceline"));
    setWindowIcon(QIcon(":/icons/paceline.svg"));
    resize(QSize(1440, 900).boundedTo(screen()->availableSize()));
    auto* runs = new RunsPage(theme, catalog_, launcher);
    pages_->addWidget(configure_);
    pages_->addWidget(monitor_);
    pages_->addWidget(runs);
    pages_->addWidget(hosts_);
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
    connect(runs, &RunsPage::chosen, this, &MainWindow::open);
    connect(runs, &RunsPage::configureRequested, this, toConfigure);
    connect(monitor_, &MonitorPage::configureRequested, this, toConfigure);
    connect(hosts_, &HostsPage::configureRequested, this, toConfigure);
    connect(&catalog_, &RunCatalog::failed, this, &MainWindow::showError);
    connect(configure_, &ConfigurePage::openRequested, this, &MainWindow::browse);
    connect(configure_, &ConfigurePage::demoRequested, this, &MainWindow::openDemo);
    connect(configure_, &ConfigurePage::launchRequested, &actions_, &RunActions::launch);
    connect(&actions_, &RunActions::launchFailed, configure_, &ConfigurePage::launchEnded);
    connect(&actions_, &RunActions::launched, this, [this](const RunDirectory& run) {
        configure_->launchEnded();
        catalog_.refresh();
        open(run.path());
    });
    turnTo(Page::Configure);
}

void MainWindow::open(const QString& given) {
    try {
        const QFileInfo file(given);
        const bool namedLikeFile = QStringList{"yaml", "yml", "json"}.contains(file.suffix().toLower());
        if (file.isDir() || (!file.exists() && !namedLikeFile)) {
            monitor_->open(file.isDir() ? RunDirectory::open(given) : findRun(given));
            turnTo(Page::Monitor);
        } else if (configure_->mayClose()) {
            configure_->open(file.absoluteFilePath());
            turnTo(Page::Configure);
        }
    } catch (const Failure& failure) {
        showError(wording(failure.reason()));
    }
}

void MainWindow::turnTo(Page page) {
    if (page == Page::Hosts) {
        hosts_->display(configure_->config());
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

/// The user gets a copy of their own, to edit and to keep runs beside.
void MainWindow::openDemo() {
    const QString path = dataFolder() + "/examples/fashion-cnn.yaml";
    try {
        if (!QFileInfo::exists(path)) {
            std::filesystem::create_directories(toPath(path).parent_path());
            writeFile(path, readFile(":/examples/fashion-cnn.yaml"));
        }
        open(path);
    } catch (const std::exception& error) {
        showError(wording(reasonOf(error)));
    }
}

void MainWindow::showError(const QString& reason) {
    error_->say(reason, "danger", tr("Dismiss"), [this] { error_->hide(); });
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(configure_->mayClose());
}

} // namespace paceline
