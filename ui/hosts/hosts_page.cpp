#include "ui/hosts/hosts_page.h"

#include "core/support/files.h"
#include "ui/hosts/host_board.h"
#include "ui/widgets/form_parts.h"

#include <QFileInfo>
#include <QJsonArray>

namespace paceline {

HostsPage::HostsPage(const Theme& theme, RunDocument& document)
    : document_(document), file_(new ElidedLabel("muted")), edited_(makeLabel(tr("edited"), "muted")),
      checkButton_(makeButton({}, "check")), launch_(makeButton(tr("Launch"), "launchOnHosts", "accent")),
      notice_(new Banner("checkNotice")), outcome_(new Banner("hostsOutcome")), board_(new HostBoard(theme, document)),
      check_(this) {
    QPushButton* add = makeButton(tr("Add a host"), "newHost");
    launch_->setShortcut(tr("Ctrl+Return"));
    QVBoxLayout* layout = makePage(this);
    layout->addLayout(makeRow({makeLabel(tr("Hosts"), "title"), file_, edited_}, {add, checkButton_, launch_}));
    layout->addWidget(notice_);
    layout->addWidget(outcome_);
    layout->addWidget(board_, 1);

    addAction(tr("Save"), QKeySequence::Save, this, &HostsPage::saveRequested);
    addAction(tr("Undo"), QKeySequence::Undo, this, [this] {
        document_.text().undo();
        document_.check();
    });
    addAction(tr("Redo"), QKeySequence::Redo, this, [this] {
        document_.text().redo();
        document_.check();
    });
    connect(add, &QPushButton::clicked, board_, &HostBoard::addHost);
    connect(checkButton_, &QPushButton::clicked, this, [this] { check_.isRunning() ? cancelCheck() : check(); });
    connect(launch_, &QPushButton::clicked, this, [this] {
        launching_ = true;

        refresh();
        Q_EMIT launchRequested();
    });
    connect(board_, &HostBoard::reported, this, &HostsPage::report);
    connect(board_, &HostBoard::rowsChanged, this, [this] { orderTabsByLayout(this); }, Qt::QueuedConnection);
    connect(&document, &RunDocument::checked, this, &HostsPage::refresh);
    connect(&check_, &HostCheck::progressed, this, [this](const QString& activity) {
        activity_ = activity;
        refreshNotice();
    });
    connect(&check_, &HostCheck::finished, this, [this](const Preflight& result) { endCheck(result, {}); });
    connect(&check_, &HostCheck::failed, this, [this](const QString& reason) { endCheck({}, reason); });
    refresh();
}

void HostsPage::check() {
    startCheck(false);
}

void HostsPage::startCheck(bool installPackages) {
    document_.check();
    if (check_.isRunning() || !document_.isOpen() || !document_.config().isValid()) {
        return;
    }
    checkedSettings_ = document_.config().settings;
    result_.reset();
    error_.clear();
    activity_ = tr("Checking the hosts");

    board_->showResult({});
    board_->allowRunHosts();
    check_.start(document_.config(), installPackages);
    refresh();
    Q_EMIT checking(true);
}

void HostsPage::cancelCheck() {
    check_.cancel();
    activity_ = tr("Ending the check");
    refreshNotice();
}

void HostsPage::endCheck(const std::optional<Preflight>& result, const QString& reason) {
    result_ = result;
    error_ = reason;
    board_->showResult(result.value_or(Preflight()));
    refresh();
    Q_EMIT checking(false);
    if (result) {
        Q_EMIT checked(*result);
    } else if (!reason.isEmpty()) {
        Q_EMIT checkFailed(reason);
    }
}

void HostsPage::launchEnded(const QString& reason) {
    if (std::exchange(launching_, false)) {
        report(reason, "danger", {});
        refresh();
    }
}

void HostsPage::report(const QString& text, const QString& tone, const std::function<void()>& undo) {
    if (undo) {
        outcome_->say(text, tone, tr("Undo"), undo);
    } else {
        outcome_->say(text, tone, tr("Dismiss"), [this] { outcome_->hide(); });
    }
}

void HostsPage::refresh() {
    const RunConfig& config = document_.config();
    if (std::exchange(path_, config.path) != config.path) {
        check_.cancel();
        error_.clear();
        if (std::exchange(result_, std::nullopt)) {
            board_->showResult({});
        }
    }
    const QString name = QFileInfo(config.path).fileName();
    const qsizetype hosts = valueAt(config.settings, "cluster.hosts").toArray().size();
    file_->setText(hosts == 0   ? name
                   : hosts == 1 ? tr("%1 · 1 host").arg(name)
                                : tr("%1 · %2 hosts").arg(name, QString::number(hosts)));
    const QString unfit = !document_.isOpen() ? tr("No run file is open.")
                          : !config.isValid() ? tr("The run file has problems.")
                          : launching_        ? tr("The run is being launched.")
                                              : QString();
    edited_->setVisible(document_.isOpen() && document_.text().isModified());
    board_->holdMeasuring(check_.isRunning() || launching_);
    checkButton_->setText(check_.isRunning() ? tr("Cancel") : tr("Check"));
    setBlocked(checkButton_, check_.isRunning() ? QString() : unfit);
    setBlocked(launch_, check_.isRunning() ? tr("The check is using the devices.") : unfit);
    refreshNotice();
}

void HostsPage::refreshNotice() {
    const RunConfig& config = document_.config();
    const auto configure = [this] { Q_EMIT configureRequested(); };
    const auto problem = std::ranges::find(config.problems, false, &Problem::warning);
    if (check_.isRunning()) {
        notice_->say(activity_ + "…", {});
    } else if (!document_.isOpen()) {
        notice_->say(tr("Hosts that you add are remembered. To train on them, start or open a run file."), {},
                     tr("Start a run file"), [this] { Q_EMIT startRequested(); });
    } else if (problem != config.problems.end()) {
        notice_->say(tr("The run file has a problem. %1")
                         .arg((problem->key.isEmpty() ? QString() : problem->key + ": ") + wording(problem->message)),
                     "danger", tr("Configure"), configure);
    } else if (!error_.isEmpty()) {
        notice_->say(error_, "danger", tr("Configure"), configure);
    } else if (!result_) {
        notice_->say(tr("Tick the hosts and devices to train on. Check then gets them ready and tries your workload, "
                        "or you can launch at once."),
                     {}, tr("Other settings"), configure);
    } else if (checkedSettings_ != config.settings) {
        notice_->say(tr("The run file has changed since this check."), "warning", tr("Check again"),
                     [this] { check(); });
    } else if (std::ranges::any_of(result_->findings,
                                   [](const Finding& one) { return one.text.code == "packages_missing"; })) {
        notice_->say(tr("Packages are missing. They can go into Paceline's own folder on each host."), "danger",
                     tr("Install and check"), [this] { startCheck(true); });
    } else if (!result_->passed()) {
        notice_->say(tr("The check failed. What depends on the failures was not checked."), "danger", tr("Configure"),
                     configure);
    } else if (result_->advice) {
        notice_->say(tr("The check passed. %1").arg(wording(*result_->advice)), "good", tr("Configure"), configure);
    } else {
        notice_->say(tr("The check passed."), "good");
    }
}

} // namespace paceline
