#include "ui/hosts/hosts_page.h"

#include "ui/hosts/host_grid.h"
#include "ui/widgets/form_parts.h"

#include <QFileInfo>

namespace paceline {

HostsPage::HostsPage(const Theme& theme, RunDocument& document)
    : document_(document), fileLabel_(new ElidedLabel("muted")), editedLabel_(makeLabel(tr("edited"), "muted")),
      checkButton_(makeButton({}, "check")), launchButton_(makeButton(tr("Launch"), "launchOnHosts", "accent")),
      notice_(new Banner("checkNotice")), outcome_(new Banner("hostsOutcome")), grid_(new HostGrid(theme, document)),
      check_(this) {
    QPushButton* addButton = makeButton(tr("Add a host"), "newHost");
    launchButton_->setShortcut(tr("Ctrl+Return"));
    QVBoxLayout* layout = makePage(this);
    layout->addLayout(
        makeRow({makeLabel(tr("Hosts"), "title"), fileLabel_, editedLabel_}, {addButton, checkButton_, launchButton_}));
    layout->addWidget(notice_);
    layout->addWidget(outcome_);
    layout->addWidget(grid_, 1);
    addShortcuts();

    connect(addButton, &QPushButton::clicked, grid_, &HostGrid::openAddForm);
    connect(checkButton_, &QPushButton::clicked, this, [this] {
        if (check_.isRunning()) {
            cancelCheck();
        } else {
            check();
        }
    });
    connect(launchButton_, &QPushButton::clicked, this, [this] {
        isLaunching_ = true;
        refresh();
        Q_EMIT launchRequested();
    });
    connect(grid_, &HostGrid::actionEnded, this, &HostsPage::showOutcome);
    connect(grid_, &HostGrid::widgetsChanged, this, [this] { orderTabsByLayout(this); }, Qt::QueuedConnection);
    connect(&document, &RunDocument::checked, this, &HostsPage::refresh);
    connect(&check_, &HostCheck::progressed, this, [this](const QString& activity) {
        checkActivity_ = activity;
        refreshNotice();
    });
    connect(&check_, &HostCheck::finished, this, [this](const Preflight& result) { endCheck(result, {}); });
    connect(&check_, &HostCheck::failed, this, [this](const QString& reason) { endCheck({}, reason); });
    refresh();
}

/// Ticking a host edits the run file, so the editor's shortcuts work on this page too.
void HostsPage::addShortcuts() {
    addAction(tr("Save"), QKeySequence::Save, this, &HostsPage::saveRequested);
    addAction(tr("Undo"), QKeySequence::Undo, &document_, &RunDocument::undo);
    addAction(tr("Redo"), QKeySequence::Redo, &document_, &RunDocument::redo);
}

void HostsPage::check() {
    startCheck(/*installPackages=*/false);
}

void HostsPage::startCheck(bool installPackages) {
    document_.check();
    if (check_.isRunning() || !document_.isOpen() || !document_.config().isValid()) {
        return;
    }
    checkedSettingsJson_ = document_.config().settings.json;
    checkResult_.reset();
    checkFailure_.clear();
    checkActivity_ = tr("Checking the hosts");

    grid_->showResult({});
    grid_->approveRunHosts();
    check_.start(document_.config(), installPackages);
    refresh();
    Q_EMIT checking(true);
}

void HostsPage::cancelCheck() {
    check_.cancel();
    checkActivity_ = tr("Ending the check");
    refreshNotice();
}

void HostsPage::endCheck(const std::optional<Preflight>& result, const QString& failure) {
    checkResult_ = result;
    checkFailure_ = failure;
    grid_->showResult(result.value_or(Preflight()));
    refresh();
    Q_EMIT checking(false);
    if (result) {
        Q_EMIT checked(*result);
    } else if (!failure.isEmpty()) {
        Q_EMIT checkFailed(failure);
    }
}

void HostsPage::discardCheck() {
    check_.cancel();
    checkFailure_.clear();
    if (checkResult_) {
        checkResult_.reset();
        grid_->showResult({});
    }
}

void HostsPage::launchEnded(const QString& reason) {
    if (!isLaunching_) {
        return;
    }
    isLaunching_ = false;
    showOutcome(reason, "danger", {});
    refresh();
}

void HostsPage::showOutcome(const QString& text, const QString& tone, const std::function<void()>& undo) {
    if (undo) {
        outcome_->showMessage(text, tone, tr("Undo"), undo);
    } else {
        outcome_->showMessage(text, tone, tr("Dismiss"), [this] { outcome_->hide(); });
    }
}

void HostsPage::refresh() {
    if (document_.config().path != runFilePath_) {
        runFilePath_ = document_.config().path;
        discardCheck();
    }
    const bool isChecking = check_.isRunning();
    const QString notReady = notReadyReason();
    fileLabel_->setText(runFileSummary());
    editedLabel_->setVisible(document_.isOpen() && document_.text().isModified());
    grid_->setHostsBusy(isChecking || isLaunching_);
    checkButton_->setText(isChecking ? tr("Cancel") : tr("Check"));
    setDisabledReason(checkButton_, isChecking ? QString() : notReady);
    setDisabledReason(launchButton_, isChecking ? tr("The check is using the devices.") : notReady);
    refreshNotice();
}

QString HostsPage::runFileSummary() const {
    const RunConfig& config = document_.config();
    QString fileName = QFileInfo(config.path).fileName();
    const size_t hostCount = config.settings.cluster.hosts.size();
    if (hostCount == 0) {
        return fileName;
    }
    return hostCount == 1 ? tr("%1 · 1 host").arg(fileName)
                          : tr("%1 · %2 hosts").arg(fileName, QString::number(hostCount));
}

QString HostsPage::notReadyReason() const {
    if (!document_.isOpen()) {
        return tr("No run file is open.");
    }
    if (!document_.config().isValid()) {
        return tr("The run file has problems.");
    }
    return isLaunching_ ? tr("The run is being launched.") : QString();
}

void HostsPage::refreshNotice() {
    const RunConfig& config = document_.config();
    const auto error = std::ranges::find(config.problems, false, &Problem::warning);
    if (check_.isRunning()) {
        notice_->showMessage(checkActivity_ + "…", {});
    } else if (!document_.isOpen()) {
        notice_->showMessage(tr("Hosts that you add are remembered. To train on them, start or open a run file."), {},
                             tr("Start a run file"), [this] { Q_EMIT startRequested(); });
    } else if (error != config.problems.end()) {
        const QString keyPrefix = error->key.isEmpty() ? QString() : error->key + ": ";
        showConfigureNotice(tr("The run file has a problem. %1").arg(keyPrefix + wording(error->message)), "danger");
    } else if (!checkFailure_.isEmpty()) {
        showConfigureNotice(checkFailure_, "danger");
    } else if (!checkResult_) {
        notice_->showMessage(
            tr("Tick the hosts and devices to train on. Check then gets them ready and tries your workload, "
               "or you can launch at once."),
            {}, tr("Other settings"), [this] { Q_EMIT configureRequested(); });
    } else if (checkedSettingsJson_ != config.settings.json) {
        notice_->showMessage(tr("The run file has changed since this check."), "warning", tr("Check again"),
                             [this] { check(); });
    } else {
        showCheckResult(*checkResult_);
    }
}

void HostsPage::showCheckResult(const Preflight& result) {
    const bool lacksPackages = std::ranges::any_of(
        result.findings, [](const Finding& finding) { return finding.text.code == "packages_missing"; });
    if (lacksPackages) {
        notice_->showMessage(tr("Packages are missing. They can go into Paceline's own folder on each host."), "danger",
                             tr("Install and check"), [this] { startCheck(/*installPackages=*/true); });
    } else if (!result.passed()) {
        showConfigureNotice(tr("The check failed. What depends on the failures was not checked."), "danger");
    } else if (result.advice) {
        showConfigureNotice(tr("The check passed. %1").arg(wording(*result.advice)), "good");
    } else {
        notice_->showMessage(tr("The check passed."), "good");
    }
}

void HostsPage::showConfigureNotice(const QString& text, const QString& tone) {
    notice_->showMessage(text, tone, tr("Configure"), [this] { Q_EMIT configureRequested(); });
}

} // namespace paceline
