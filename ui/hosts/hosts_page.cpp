#include "ui/hosts/hosts_page.h"

#include "core/support/files.h"
#include "ui/hosts/result_cards.h"
#include "ui/widgets/parts.h"

#include <QFileInfo>
#include <QScrollArea>

namespace paceline {

HostsPage::HostsPage()
    : file_(new ElidedLabel("muted")), button_(makeButton({}, "check", "accent")), notice_(new Banner("checkNotice")),
      cards_(new QScrollArea), check_(this) {
    QPushButton* configure = makeButton(tr("Configure a run"), "hostsConfigure", "accent");
    addWidget(makeEmptyState(tr("No run file is open, so there are no hosts to check."), configure));
    cards_->setWidgetResizable(true);
    cards_->setAccessibleName(tr("Results of the check"));
    auto* content = new QWidget;
    QVBoxLayout* layout = makePage(content);
    layout->addLayout(makeRow({makeLabel(tr("Hosts"), "title"), file_}, {button_}));
    layout->addWidget(notice_);
    layout->addWidget(cards_, 1);
    addWidget(content);

    connect(configure, &QPushButton::clicked, this, &HostsPage::configureRequested);
    connect(button_, &QPushButton::clicked, this, [this] { check_.isRunning() ? check_.cancel() : check(false); });
    connect(&check_, &HostCheck::progressed, this, [this](const QString& activity) {
        activity_ = activity;
        refreshNotice();
    });
    connect(&check_, &HostCheck::finished, this, [this](const Preflight& result) {
        result_ = result;
        refresh();
    });
    connect(&check_, &HostCheck::failed, this, [this](const QString& reason) {
        error_ = reason;
        refresh();
    });
}

void HostsPage::display(const RunConfig& config) {
    if (config.path != config_.path) {
        check_.cancel();
        result_.reset();
        error_.clear();
    }
    config_ = config;
    setCurrentIndex(config.path.isEmpty() ? 0 : 1);
    refresh();
}

void HostsPage::check(bool installPackages) {
    checked_ = config_.settings;
    result_.reset();
    error_.clear();
    activity_ = tr("Checking the hosts");
    check_.start(config_, installPackages);
    refresh();
}

void HostsPage::refresh() {
    file_->setText(QFileInfo(config_.path).fileName());
    button_->setText(check_.isRunning() ? tr("Cancel") : tr("Check"));
    setBlocked(button_, config_.isValid() || check_.isRunning() ? QString() : tr("The run file has problems."));
    refreshNotice();
    refreshCards();
}

void HostsPage::refreshNotice() {
    const auto configure = [this] { Q_EMIT configureRequested(); };
    if (check_.isRunning()) {
        notice_->say(activity_ + "…", {});
    } else if (!config_.isValid() || !error_.isEmpty()) {
        notice_->say(config_.isValid() ? error_ : tr("The run file has problems."), "danger", tr("Configure"),
                     configure);
    } else if (!result_) {
        notice_->say(tr("Check logs in to each host, gets it ready, and runs your workload for a few seconds to "
                        "predict its speed."),
                     {});
    } else if (checked_ != config_.settings) {
        notice_->say(tr("The run file has changed since this check."), "warning", tr("Check again"),
                     [this] { check(false); });
    } else if (std::ranges::any_of(result_->findings,
                                   [](const Finding& one) { return one.text.code == "packages_missing"; })) {
        notice_->say(tr("Packages are missing. They can go into Paceline's own folder on each host."), "danger",
                     tr("Install and check"), [this] { check(true); });
    } else if (!result_->passed()) {
        notice_->say(tr("The check failed. What depends on the failures was not checked."), "danger", tr("Configure"),
                     configure);
    } else if (result_->advice) {
        notice_->say(tr("The check passed. %1").arg(wording(*result_->advice)), "good", tr("Configure"), configure);
    } else {
        notice_->say(tr("The check passed."), "good");
    }
}

void HostsPage::refreshCards() {
    const auto findingsOn = [this](const QString& host) {
        QList<Finding> own = result_ ? result_->findings : QList<Finding>();
        own.removeIf([&](const Finding& finding) { return finding.host != host; });
        return own;
    };
    auto* list = new QWidget;
    list->setProperty("role", "clear");
    auto* layout = new QVBoxLayout(list);
    layout->setContentsMargins({});
    layout->setSpacing(12);
    if (result_ && !result_->forecasts.isEmpty()) {
        layout->addWidget(ResultCards::prediction(*result_));
    }
    for (const QJsonValue host : valueAt(result_ ? checked_ : config_.settings, "cluster.hosts").toArray()) {
        const QString aside =
            host["ssh"].toString(tr("this machine")) + " · " + host["devices"].toVariant().toStringList().join(", ");
        layout->addWidget(ResultCards::host(host["name"].toString(), aside, findingsOn(host["name"].toString())));
    }
    if (const QList<Finding> general = findingsOn({}); !general.isEmpty()) {
        layout->addWidget(ResultCards::host(tr("All together"), {}, general));
    }
    layout->addStretch();
    cards_->setWidget(list);
}

} // namespace paceline
