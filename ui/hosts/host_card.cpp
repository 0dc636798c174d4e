#include "ui/hosts/host_card.h"

#include "core/support/wording.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/parts.h"

#include <QCheckBox>
#include <QMenu>

namespace paceline {
namespace {

constexpr int maxHostNameWidth = 140;

const char* hostStateTone(HostStatus::State state) {
    switch (state) {
    case HostStatus::State::Online:
        return "good";
    case HostStatus::State::Silent:
    case HostStatus::State::NeedsLogin:
        return "warning";
    case HostStatus::State::Failed:
        return "danger";
    default:
        return "";
    }
}

} // namespace

HostCard::HostCard(const Theme& theme)
    : inRunBox_(new QCheckBox), locationLabel_(new ElidedLabel("muted")), stateLabel_(makeLabel({}, "notice")),
      verdictLabel_(makeLabel({}, "pill")),
      menuButton_(makeIconButton(theme.icon("more"), tr("More actions"), "hostActions")),
      environmentLabel_(new ElidedLabel("muted")), notice_(new Banner("hostNotice")), deviceTable_(new DeviceTable),
      findingList_(new FindingList) {
    setObjectName("hostCard");
    inRunBox_->setObjectName("useHost");
    stateLabel_->setObjectName("hostState");
    verdictLabel_->setObjectName("verdict");
    verdictLabel_->setFixedHeight(24);
    environmentLabel_->setObjectName("environment");
    buildMenu();

    QVBoxLayout* layout = makeCard(this);
    layout->setContentsMargins(16, 8, 16, 12);
    layout->addLayout(makeRow({inRunBox_, locationLabel_}, {stateLabel_, verdictLabel_, menuButton_}));
    layout->addWidget(environmentLabel_);
    layout->addWidget(notice_);
    layout->addWidget(deviceTable_);
    layout->addWidget(findingList_);
    layout->addStretch();
    connect(inRunBox_, &QCheckBox::clicked, this, &HostCard::ticked);
    connect(deviceTable_, &DeviceTable::chosen, this, &HostCard::devicesChosen);
    connect(deviceTable_, &DeviceTable::rowsChanged, this, &HostCard::rowsChanged);
}

void HostCard::buildMenu() {
    auto* menu = new QMenu(menuButton_);
    menu->addAction(tr("Edit…"), this, &HostCard::editRequested)->setObjectName("editHost");
    rememberAction_ = menu->addAction(tr("Remember for other runs"), this, &HostCard::rememberRequested);
    rememberAction_->setObjectName("rememberHost");
    useSavedAction_ =
        menu->addAction(tr("Use the saved settings in this run"), this, &HostCard::savedSettingsRequested);
    forgetAction_ = menu->addAction(tr("Forget"), this, &HostCard::forgetRequested);
    forgetAction_->setObjectName("forgetHost");
    menu->addAction(tr("Connect again"), this, &HostCard::connectNow);
    menuButton_->setMenu(menu);
}

void HostCard::display(const ListedHost& host, const QList<Finding>& findings, const QString& readOnlyReason) {
    host_ = host;
    readOnlyReason_ = readOnlyReason;
    if (!watcher_ || connectionKey(watcher_->host()) != connectionKey(host.connection)) {
        watcher_ = std::make_unique<HostWatcher>(this, host.connection);
        connect(watcher_.get(), &HostWatcher::changed, this, &HostCard::refreshStatus);
    }
    watcher_->setVisibleDevices(host.visibleDevices);
    refreshHeader();
    refreshVerdict(findings);
    findingList_->display(findings);
    setWatched(isWatched_);
    refreshStatus();
}

bool HostCard::mayConnect() const {
    const QString key = connectionKey(host_.connection);
    const bool isLocalWithDefaults = key == connectionKey(SavedHost());
    return host_.usesSavedSettings() || key == approvedConnectionKey_ || isLocalWithDefaults;
}

void HostCard::setWatched(bool watched) {
    isWatched_ = watched;
    watcher_->setWatched(watched && mayConnect());
}

void HostCard::approveConnection() {
    approvedConnectionKey_ = connectionKey(host_.connection);
    setWatched(isWatched_);
}

void HostCard::connectNow() {
    approvedConnectionKey_ = connectionKey(host_.connection);
    watcher_->connectNow();
}

void HostCard::refreshHeader() {
    const SavedHost& connection = host_.connection;
    const QString name = connection.name.simplified();
    const bool isEditable = readOnlyReason_.isEmpty();
    setAccessibleName(name);
    inRunBox_->setText(escapeButtonText(fontMetrics().elidedText(name, Qt::ElideMiddle, maxHostNameWidth)));
    inRunBox_->setAccessibleName(tr("Use %1").arg(name));
    inRunBox_->setChecked(host_.isInRun());
    inRunBox_->setEnabled(isEditable);
    inRunBox_->setToolTip(plainToolTip(isEditable ? inRunBox_->accessibleName() : readOnlyReason_));

    if (host_.isRemote()) {
        locationLabel_->setText(connection.ssh == name ? tr("over SSH") : connection.ssh);
    } else {
        locationLabel_->setText(tr("this machine"));
    }
    locationLabel_->setToolTip(plainToolTip(QStringList{connection.ssh, connection.sshConfig}.join('\n').trimmed()));

    menuButton_->setAccessibleDescription(name);
    rememberAction_->setVisible(!host_.usesSavedSettings());
    useSavedAction_->setVisible(host_.saved && !host_.usesSavedSettings() && isEditable);
    forgetAction_->setVisible(host_.saved.has_value());
}

/// Sums up a check by the host's worst finding.
void HostCard::refreshVerdict(const QList<Finding>& findings) {
    if (findings.isEmpty()) {
        verdictLabel_->setText(tr("Not checked"));
        setTone(verdictLabel_, {});
    } else {
        const Finding::Level worst = std::ranges::max(findings, {}, &Finding::level).level;
        const QStringList textByLevel{tr("Ready"), tr("Warning"), tr("Failed")};
        verdictLabel_->setText(textByLevel[static_cast<int>(worst)]);
        setTone(verdictLabel_, findingTone(worst));
    }
    verdictLabel_->setVisible(host_.isInRun());
}

void HostCard::refreshStatus() {
    const HostStatus& status = watcher_->status();
    refreshStateLabel();
    deviceTable_->display(host_, status, readOnlyReason_);
    refreshEnvironment();
    refreshNotice();
    if (status.state != shownState_) {
        shownState_ = status.state;
        Q_EMIT stateChanged();
    }
}

void HostCard::refreshStateLabel() {
    const HostStatus::State state = watcher_->status().state;
    const QStringList textByState{tr("Not contacted"), tr("Connecting…"), tr("Online"),     tr("Not answering"),
                                  tr("Needs a login"), tr("Offline"),     tr("Installing…")};
    stateLabel_->setText(textByState[static_cast<int>(state)]);
    setTone(stateLabel_, hostStateTone(state));
}

void HostCard::refreshEnvironment() {
    const HostStatus& status = watcher_->status();
    const std::optional<RuntimeFacts>& runtime = status.runtime;
    if (runtime) {
        const QString cuda = runtime->cuda.isEmpty() ? tr("no CUDA") : tr("CUDA %1").arg(runtime->cuda);
        const QStringList versions{tr("Python %1").arg(runtime->pythonVersion), tr("PyTorch %1").arg(runtime->torch),
                                   cuda};
        environmentLabel_->setText(versions.join(" · "));
    } else {
        environmentLabel_->setText(tr("Python and PyTorch are not known yet"));
    }
    // If there is a note, the banner already says why the versions are unknown.
    environmentLabel_->setVisible(runtime || !status.note);
    environmentLabel_->setToolTip(plainToolTip(runtime ? runtime->python : QString()));
}

void HostCard::refreshNotice() {
    const HostStatus& status = watcher_->status();
    const QString note = status.note ? wording(*status.note) : QString();
    const auto reconnect = [this] { connectNow(); };
    const bool ignoresSavedLocalSettings =
        useSavedAction_->isVisible() && !host_.isRemote() && approvedConnectionKey_.isEmpty();
    const bool canInstallTorch = status.note && status.note->code == "no_torch" && host_.connection.python.isEmpty();
    if (!mayConnect()) {
        notice_->showMessage(tr("The run file says how to reach this host, so it is contacted only when you ask."), {},
                             tr("Connect"), reconnect);
    } else if (ignoresSavedLocalSettings) {
        notice_->showMessage(tr("This run doesn't use the settings that you saved for this machine."), {},
                             tr("Use them"), [this] { useSavedAction_->trigger(); });
    } else if (status.state == HostStatus::State::NeedsLogin) {
        notice_->showMessage(status.note ? note : tr("It asks for a password, or whether you trust its key."),
                             "warning", tr("Log in"), reconnect);
    } else if (status.state == HostStatus::State::Failed) {
        notice_->showMessage(note, "danger", tr("Try again"), reconnect);
    } else if (status.state == HostStatus::State::Installing) {
        // Connecting again is what cancels the installation.
        notice_->showMessage(status.note ? note : tr("Installing PyTorch…"), {}, tr("Cancel"), reconnect);
    } else if (canInstallTorch) {
        notice_->showMessage(
            tr("No PyTorch 2.8 or newer was found. Paceline can download one into its own folder there."), "warning",
            tr("Install"), [this] { watcher_->installPyTorch(); });
    } else {
        // An empty note hides the banner.
        notice_->showMessage(note, "warning", tr("Edit…"), [this] { Q_EMIT editRequested(); });
    }
}

} // namespace paceline
