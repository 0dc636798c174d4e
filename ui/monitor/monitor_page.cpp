#include "ui/monitor/monitor_page.h"

#include "core/analysis/diagnosis.h"
#include "core/supervisor/questions.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/question_dialog.h"

#include <QDesktopServices>
#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>

namespace paceline {

MonitorPage::MonitorPage(const Theme& theme, RunActions& actions)
    : actions_(actions), title_(new ElidedLabel("title")), state_(makeLabel({}, "pill")),
      setUp_(new ElidedLabel("muted")), change_(makeButton(tr("Change…"), "change")), changeBar_(new ChangeBar),
      report_(makeButton(tr("Export report"), "exportReport")), primary_(makeButton({}, "stopOrResume", "accent")),
      notice_(new Banner("runNotice")), outcome_(new Banner("actionOutcome")), tiles_(new TileRow),
      charts_(new ChartRow(theme)), timeline_(new TimelineCard(theme)), details_(new DetailTabs(theme)) {
    QPushButton* configure = makeButton(tr("Configure a run"), "goConfigure", "accent");
    addWidget(makeEmptyState(tr("No run is open. Launch one, or pick one under Runs."), configure));
    connect(configure, &QPushButton::clicked, this, &MonitorPage::configureRequested);

    state_->setObjectName("runState");
    state_->setFixedHeight(24);
    auto* content = new QWidget;
    QVBoxLayout* layout = makePage(content);
    layout->addLayout(makeRow({title_, state_, setUp_}, {makeMoreButton(theme), change_, report_, primary_}));
    layout->addWidget(changeBar_);
    layout->addWidget(tiles_);
    layout->addWidget(outcome_);
    layout->addWidget(notice_);
    layout->addWidget(charts_, 5);
    layout->addWidget(timeline_);
    layout->addWidget(details_, 3);
    details_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    details_->setMinimumHeight(128);
    addWidget(content);
    connectActions();
}

QPushButton* MonitorPage::makeMoreButton(const Theme& theme) {
    using enum RunActions::Export;
    QPushButton* more = makeIconButton(theme.icon("more"), tr("More actions"), "moreActions");
    auto* menu = new QMenu(more);
    menu->addAction(tr("Export report as…"), this, [this] { exportAs(Report, ".html", tr("Web page (*.html)")); });
    menu->addAction(tr("Export metrics…"), this, [this] { exportAs(Metrics, ".csv", tr("CSV (*.csv)")); });
    menu->addAction(tr("Export model…"), this, [this] {
        const bool torch = session_->data().settings().value("workload")["artifact_record_format"] == "torch";
        exportAs(Model, torch ? ".pt" : ".safetensors", tr("Weights (*.safetensors *.pt)"));
    });
    menu->addAction(tr("Open the run's directory"), this,
                    [this] { QDesktopServices::openUrl(QUrl::fromLocalFile(run().path())); });
    more->setMenu(menu);
    return more;
}

void MonitorPage::connectActions() {
    connect(primary_, &QPushButton::clicked, this, &MonitorPage::stopOrResume);
    connect(change_, &QPushButton::clicked, this, [this] { changeBar_->open(run(), session_->data().settings()); });
    connect(changeBar_, &ChangeBar::requested, this, [this](const QStringList& assignments) {
        outcome_->say(tr("Applying the change…"), {});
        actions_.patch(run(), assignments);
    });
    connect(&actions_, &RunActions::patched, this, [this](const QString& outcome) {
        outcome_->say(outcome, "good", tr("Dismiss"), [this] { outcome_->hide(); });
    });
    connect(report_, &QPushButton::clicked, this, [this] {
        outcome_->say(tr("Writing the report…"), {});
        actions_.write(run(), RunActions::Export::Report, run().path() + "/report.html");
    });
    connect(&actions_, &RunActions::written, this, [this](const QString& path) {
        outcome_->say(tr("Wrote %1").arg(path), "good", tr("Open"), [this, path] {
            outcome_->hide();
            QDesktopServices::openUrl(QUrl::fromLocalFile(
                path.endsWith(".safetensors") || path.endsWith(".pt") ? QFileInfo(path).path() : path));
        });
    });
    connect(&actions_, &RunActions::failed, this, [this](const QString& reason) {
        commanding_ = false;
        outcome_->say(reason, "danger", tr("Dismiss"), [this] { outcome_->hide(); });
        refresh();
    });
    connect(&actions_, &RunActions::commanded, this, [this] {
        commanding_ = false;
        session_->refresh();
        refresh();
    });
}

void MonitorPage::open(const RunDirectory& run) {
    // The old session lives until the views have let go of its data.
    const std::unique_ptr<RunSession> previous = std::exchange(session_, std::make_unique<RunSession>(run));
    connect(session_.get(), &RunSession::changed, this, [this] {
        attend();
        if (isVisible()) {
            refresh();
        }
    });
    adoptions_ = 0;
    outcome_->hide();
    changeBar_->hide();
    setCurrentIndex(1);
    refresh();
}

void MonitorPage::attend() {
    const RunState& state = session_->data().state();
    if (state.isAbandoned() && !isOver(state.stage()) && adoptions_++ < 3) {
        actions_.adopt(run());
    }
    const QString id = state.isAbandoned() ? QString() : state.question["id"].toString();
    if (std::exchange(question_, id) == id) {
        return;
    }
    delete dialog_; // Another viewer may have answered.
    if (!id.isEmpty()) {
        dialog_ = new QuestionDialog(this, questionOf(state.question),
                                     [this, id, run = run()](const auto& given) { actions_.answer(run, id, given); });
    }
}

void MonitorPage::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void MonitorPage::refresh() {
    if (!session_) {
        return;
    }
    const RunData& data = session_->data();
    const Summary summary(data);
    const auto [word, tone] =
        Figures::stage(data.state().stage(), data.state().stopping && !data.state().isAbandoned());
    title_->setText(run().name());
    title_->setToolTip(plainTip(run().path()));
    state_->setText(session_->isLoaded() ? word : tr("Reading"));
    setTone(state_, session_->isLoaded() ? tone : QString());
    setUp_->setText(setUpText(data));
    refreshButtons();
    refreshNotice();
    tiles_->display(Figures::tiles(data, summary));
    charts_->display(&data);
    timeline_->display(&data);
    details_->display(&data);
}

void MonitorPage::refreshButtons() {
    const RunState& state = session_->data().state();
    const QString unread = session_->isLoaded() ? QString() : tr("The run has not been read yet.");
    setBlocked(report_, unread);
    setBlocked(change_, unread);
    primary_->setText(unread.isEmpty() && isOver(state.stage()) ? tr("Resume")
                      : state.stopping                          ? tr("Stop now")
                                                                : tr("Stop"));
    setBlocked(primary_, !unread.isEmpty()                  ? unread
                         : commanding_                      ? tr("Waiting for the run to answer.")
                         : state.stage() == Stage::Finished ? tr("The run has reached its end.")
                                                            : QString());
}

void MonitorPage::refreshNotice() {
    const RunState& state = session_->data().state();
    const std::optional<Incident> cause = state.failure();
    const std::optional<Incident> warning = state.standingWarning();
    if (const std::optional<Message>& error = session_->error()) {
        notice_->say(wording(*error), "danger");
    } else if (!session_->isLoaded()) {
        notice_->say({}, {});
    } else if (cause && cause->rank) {
        notice_->say(wording(cause->located()), "danger", tr("Show its log"),
                     [this, rank = *cause->rank] { details_->showLog(rank); });
    } else if (cause && cause->kind == "packages_missing") {
        notice_->say(wording(cause->located()), "danger", tr("Install and resume"),
                     [this] { actions_.resume(run(), true); });
    } else if (cause) {
        notice_->say(wording(cause->located()), "danger", tr("Configure"), [this] { Q_EMIT configureRequested(); });
    } else if (warning && state.isAbandoned()) {
        notice_->say(wording(warning->located()), "warning", tr("Resume"), [this] { actions_.resume(run()); });
    } else if (warning && warning->rank && !warning->log.isEmpty()) {
        notice_->say(wording(warning->located()), "warning", tr("Show its log"),
                     [this, rank = *warning->rank] { details_->showLog(rank); });
    } else if (warning) {
        notice_->say(wording(warning->located()), "warning");
    } else if (state.stage() == Stage::Starting) {
        QStringList doing;
        for (const QString& host : state.activities.keys()) {
            doing << tr("%1: %2").arg(host, wording(state.activities[host]));
        }
        notice_->say(doing.isEmpty() ? tr("Starting the ranks and loading the data…") : doing.join(" · "), {});
    } else if (const std::vector<Diagnosis> found = diagnose(session_->data()); !found.empty()) {
        notice_->say(found.front().text(), "warning", tr("Show in timeline"), [this] { timeline_->showNewest(); });
    } else {
        notice_->say({}, "warning");
    }
}

void MonitorPage::stopOrResume() {
    const RunState& state = session_->data().state();
    const bool resumes = isOver(state.stage());
    const bool kills = !resumes && state.stopping;
    if (kills && QMessageBox::question(this, tr("Stop now"),
                                       tr("Stop without saving? The steps since the last checkpoint are lost.")) !=
                     QMessageBox::Yes) {
        return;
    }
    commanding_ = true;
    outcome_->hide();
    refreshButtons();
    if (resumes) {
        actions_.resume(run());
    } else {
        actions_.command(run(), kills ? Command::Kill : Command::Stop);
    }
}

void MonitorPage::exportAs(RunActions::Export kind, const QString& suffix, const QString& filter) {
    const QString path = QFileDialog::getSaveFileName(this, tr("Export"), run().path() + suffix, filter);
    if (!path.isEmpty()) {
        outcome_->say(tr("Writing %1…").arg(path), {});
        actions_.write(run(), kind, QFileInfo(path).suffix().isEmpty() ? path + suffix : path);
    }
}

} // namespace paceline
