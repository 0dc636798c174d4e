#include "ui/hosts/host_card.h"

#include "core/support/wording.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/form_parts.h"

#include <QCheckBox>
#include <QMenu>

namespace paceline {

HostCard::HostCard(const Theme& theme)
    : use_(new QCheckBox), place_(new ElidedLabel("muted")), state_(makeLabel({}, "notice")),
      verdict_(makeLabel({}, "pill")), more_(makeIconButton(theme.icon("more"), tr("More actions"), "hostActions")),
      environment_(new ElidedLabel("muted")), notice_(new Banner("hostNotice")), devices_(new DeviceTable),
      findings_(new FindingList) {
    setObjectName("hostCard");
    use_->setObjectName("useHost");
    state_->setObjectName("hostState");
    verdict_->setObjectName("verdict");
    verdict_->setFixedHeight(24);
    environment_->setObjectName("environment");
    auto* menu = new QMenu(more_);
    menu->addAction(tr("Edit…"), this, &HostCard::editRequested)->setObjectName("editHost");
    remember_ = menu->addAction(tr("Remember for other runs"), this, &HostCard::rememberRequested);
    remember_->setObjectName("rememberHost");
    useSaved_ = menu->addAction(tr("Use the saved settings in this run"), this, &HostCard::savedSettingsRequested);
    forget_ = menu->addAction(tr("Forget"), this, &HostCard::forgetRequested);
    forget_->setObjectName("forgetHost");
    menu->addAction(tr("Connect again"), this, [this] { allowContact(true); });
    more_->setMenu(menu);

    QVBoxLayout* layout = makeCard(this);
    layout->setContentsMargins(16, 8, 16, 12);
    layout->addLayout(makeRow({use_, place_}, {state_, verdict_, more_}));
    for (QWidget* part : QWidgetList{environment_, notice_, devices_, findings_}) {
        layout->addWidget(part);
    }
    layout->addStretch();
    connect(use_, &QCheckBox::clicked, this, &HostCard::ticked);
    connect(devices_, &DeviceTable::chosen, this, &HostCard::devicesChosen);
    connect(devices_, &DeviceTable::rowsChanged, this, &HostCard::rowsChanged);
}

void HostCard::display(const RosterHost& host, const QList<Finding>& findings, const QString& blocked) {
    host_ = host;
    blocked_ = blocked;
    if (!probe_ || RosterHost::wayOf(probe_->host()) != RosterHost::wayOf(host.reach)) {
        probe_ = std::make_unique<HostProbe>(this, host.reach);
        connect(probe_.get(), &HostProbe::changed, this, &HostCard::refreshStatus);
    }
    const QString name = host.reach.name.simplified();
    setAccessibleName(name);
    use_->setText(buttonText(fontMetrics().elidedText(name, Qt::ElideMiddle, 140)));
    use_->setAccessibleName(tr("Use %1").arg(name));
    use_->setChecked(host.isUsed());
    use_->setEnabled(blocked.isEmpty());
    use_->setToolTip(plainTip(blocked.isEmpty() ? use_->accessibleName() : blocked));
    more_->setAccessibleDescription(name);
    place_->setText(host.isLocal() ? tr("this machine") : (host.reach.ssh == name ? tr("over SSH") : host.reach.ssh));
    place_->setToolTip(plainTip(QStringList{host.reach.ssh, host.reach.sshConfig}.join('\n').trimmed()));
    remember_->setVisible(!host.isOwn());
    useSaved_->setVisible(host.saved && !host.isOwn() && blocked.isEmpty());
    forget_->setVisible(host.saved.has_value());

    const auto worst =
        findings.isEmpty() ? Finding::Level::Good : std::ranges::max(findings, {}, &Finding::level).level;
    verdict_->setText(findings.isEmpty()
                          ? tr("Not checked")
                          : QStringList{tr("Ready"), tr("Warning"), tr("Failed")}[static_cast<int>(worst)]);
    setTone(verdict_, findings.isEmpty() ? QString() : FindingList::toneOf(worst));
    verdict_->setVisible(host.isUsed());
    findings_->display(findings);
    setWatched(watched_);
    refreshStatus();
}

bool HostCard::mayContact() const {
    const QString way = RosterHost::wayOf(host_.reach);
    return host_.isOwn() || way == allowedWay_ || way == RosterHost::wayOf({});
}

void HostCard::setWatched(bool watched) {
    watched_ = watched;
    probe_->setWatched(watched && mayContact());
}

void HostCard::allowContact(bool asking) {
    allowedWay_ = RosterHost::wayOf(host_.reach);
    asking ? probe_->connectNow() : setWatched(watched_);
}

void HostCard::refreshStatus() {
    using enum HostStatus::State;
    const HostStatus& status = probe_->status();
    const QStringList words{tr("Not contacted"), tr("Connecting…"), tr("Online"),     tr("Not answering"),
                            tr("Needs a login"), tr("Offline"),     tr("Installing…")};
    state_->setText(words[static_cast<int>(status.state)]);
    setTone(state_, status.state == Online                                 ? "good"
                    : status.state == Failed                               ? "danger"
                    : status.state == Silent || status.state == NeedsLogin ? "warning"
                                                                           : "");
    devices_->display(host_, status, blocked_);
    refreshEnvironment();
    refreshNotice();
    if (std::exchange(shownState_, status.state) != status.state) {
        Q_EMIT stateChanged();
    }
}

void HostCard::refreshEnvironment() {
    const QJsonObject& runtime = probe_->status().runtime;
    const QStringList parts{tr("Python %1").arg(runtime["python_version"].toString()),
                            tr("PyTorch %1").arg(runtime["torch"].toString()),
                            runtime["cuda"].isString() ? tr("CUDA %1").arg(runtime["cuda"].toString()) : tr("no CUDA")};
    environment_->setText(runtime.isEmpty() ? tr("Python and PyTorch are not known yet") : parts.join(" · "));
    environment_->setVisible(!runtime.isEmpty() || !probe_->status().note);
    environment_->setToolTip(plainTip(runtime["python"].toString()));
}

void HostCard::refreshNotice() {
    using enum HostStatus::State;
    const HostStatus& status = probe_->status();
    const QString note = status.note ? wording(*status.note) : QString();
    const auto connectNow = [this] { allowContact(true); };
    if (!mayContact()) {
        notice_->say(tr("The run file says how to reach this host, so it is contacted only when you ask."), {},
                     tr("Connect"), connectNow);
    } else if (useSaved_->isVisible() && host_.isLocal() && allowedWay_.isEmpty()) {
        notice_->say(tr("This run doesn't use the settings that you saved for this machine."), {}, tr("Use them"),
                     [this] { useSaved_->trigger(); });
    } else if (status.state == NeedsLogin) {
        notice_->say(status.note ? note : tr("It asks for a password, or whether you trust its key."), "warning",
                     tr("Log in"), connectNow);
    } else if (status.state == Failed) {
        notice_->say(note, "danger", tr("Try again"), connectNow);
    } else if (status.state == Installing) {
        notice_->say(status.note ? note : tr("Installing PyTorch…"), {}, tr("Cancel"), connectNow);
    } else if (status.note && status.note->code == "no_torch" && host_.reach.python.isEmpty()) {
        notice_->say(tr("No PyTorch 2.8 or newer was found. Paceline can download one into its own folder there."),
                     "warning", tr("Install"), [this] { probe_->installPyTorch(); });
    } else {
        notice_->say(note, "warning", tr("Edit…"), [this] { Q_EMIT editRequested(); });
    }
}

} // namespace paceline
