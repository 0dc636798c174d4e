#include "ui/monitor/run_header.h"

#include "ui/figures/tables.h"
#include "ui/monitor/run_menu.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/parts.h"

#include <QDesktopServices>
#include <QMenu>
#include <QMessageBox>

namespace paceline {

RunHeader::RunHeader(const Theme& theme, RunActions& actions, Banner& outcome)
    : actions_(actions), outcome_(outcome), exports_(outcome), title_(new ElidedLabel("title")),
      state_(makeLabel({}, "pill")), setUp_(new ElidedLabel("muted")), change_(makeButton(tr("Change…"), "change")),
      report_(makeButton(tr("Export report"), "exportReport")), primary_(makeButton({}, "stopOrResume", "accent")) {
    state_->setObjectName("runState");
    state_->setFixedHeight(24);
    setLayout(makeRow({title_, state_, setUp_}, {makeMoreButton(theme), change_, report_, primary_}));
    layout()->setContentsMargins({});
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    connectActions();
}

QPushButton* RunHeader::makeMoreButton(const Theme& theme) {
    QPushButton* more = makeIconButton(theme.icon("more"), tr("More actions"), "moreActions");
    auto* menu = new QMenu(more);
    const auto shown = [this]() -> const RunData& { return run_->data(); };
    exports_.offerIn(*menu, shown);
    menu->addSeparator();
    new RunMenu(*menu, actions_, outcome_, shown);
    menu->addSeparator();
    menu->addAction(tr("Open the run's directory"), this,
                    [this] { QDesktopServices::openUrl(QUrl::fromLocalFile(run_->directory().path())); });
    more->setMenu(menu);
    return more;
}

void RunHeader::connectActions() {
    connect(primary_, &QPushButton::clicked, this, &RunHeader::stopOrResume);
    connect(change_, &QPushButton::clicked, this, &RunHeader::changeRequested);
    connect(&actions_, &RunActions::patched, this, [this](const QString& outcome) {
        outcome_.say(outcome, "good", tr("Dismiss"), [this] { outcome_.hide(); });
    });
    connect(report_, &QPushButton::clicked, this,
            [this] { exports_.writeReportTo({run_->directory()}, run_->directory().path() + "/report.html"); });
    connect(&exports_, &FileExport::obstacleChanged, this, &RunHeader::refresh);
    connect(&actions_, &RunActions::failed, this, [this](const QString& reason) {
        commanding_ = false;
        outcome_.say(reason, "danger", tr("Dismiss"), [this] { outcome_.hide(); });
        refresh();
    });
    connect(&actions_, &RunActions::commanded, this, [this] {
        commanding_ = false;
        if (run_ != nullptr) {
            run_->refresh();
        }
        refresh();
    });
}

void RunHeader::display(OpenRun* run) {
    if (std::exchange(run_, run) != run) {
        commanding_ = false;
        outcome_.hide();
    }
    refresh();
}

void RunHeader::refresh() {
    if (run_ == nullptr) {
        return;
    }
    const RunState& state = run_->data().state();
    const auto [word, tone] = Figures::stage(state.stage(), state.stopping && !state.isAbandoned());
    if (std::exchange(stage_, state.stage()) != state.stage() && state.stage() == Stage::Failed) {
        outcome_.hide(); // What went well before has been overtaken.
    }
    title_->setText(run_->directory().name());
    title_->setToolTip(plainTip(run_->directory().path()));
    state_->setText(run_->isLoaded() ? word : tr("Reading"));
    setTone(state_, run_->isLoaded() ? tone : QString());
    setUp_->setText(setUpText(run_->data()));
    const QString unread = run_->isLoaded() ? QString() : tr("The run has not been read yet.");
    setBlocked(report_, unread.isEmpty() ? exports_.obstacle() : unread);
    const bool queued = state.stage() == Stage::Queued;
    setBlocked(change_, queued ? tr("A queued run can be changed once it has started.") : unread);
    primary_->setText(unread.isEmpty() && isOver(state.stage()) ? tr("Resume")
                      : queued                                  ? tr("Cancel")
                      : state.stopping                          ? tr("Stop now")
                                                                : tr("Stop"));
    setBlocked(primary_, !unread.isEmpty()                  ? unread
                         : commanding_                      ? tr("Waiting for the run to answer.")
                         : state.stage() == Stage::Finished ? tr("The run has reached its end.")
                                                            : QString());
}

void RunHeader::stopOrResume() {
    const RunDirectory run = run_->directory(); // Another may be shown by the time a dialog closes.
    const RunState& state = run_->data().state();
    const bool resumes = isOver(state.stage());
    const bool kills = !resumes && state.stopping;
    if (kills && QMessageBox::question(this, tr("Stop now"),
                                       tr("Stop without saving? The steps since the last checkpoint are lost.")) !=
                     QMessageBox::Yes) {
        return;
    }
    commanding_ = true;
    outcome_.hide();
    refresh();
    if (resumes) {
        actions_.resume(run);
    } else {
        actions_.command(run, kills ? Command::Kill : Command::Stop);
    }
}

} // namespace paceline
