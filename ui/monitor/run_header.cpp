#include "ui/monitor/run_header.h"

#include "ui/figures/tables.h"
#include "ui/monitor/run_menu.h"
#include "ui/shared/folder_export.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/parts.h"

#include <QDesktopServices>
#include <QMenu>
#include <QMessageBox>

namespace paceline {

RunHeader::RunHeader(const Theme& theme, RunActions& actions, Banner& outcome)
    : actions_(actions), outcome_(outcome), exports_(outcome), title_(new ElidedLabel("title")),
      stageBadge_(makeLabel({}, "pill")), setUp_(new ElidedLabel("muted")),
      changeButton_(makeButton(tr("Change…"), "change")),
      reportButton_(makeButton(tr("Export report"), "exportReport")),
      stopOrResumeButton_(makeButton({}, "stopOrResume", "accent")) {
    stageBadge_->setObjectName("runState");
    stageBadge_->setFixedHeight(24);
    setLayout(makeRow({title_, stageBadge_, setUp_},
                      {makeMoreButton(theme), changeButton_, reportButton_, stopOrResumeButton_}));
    layout()->setContentsMargins({});
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    connectActions();
}

QPushButton* RunHeader::makeMoreButton(const Theme& theme) {
    QPushButton* button = makeIconButton(theme.icon("more"), tr("More actions"), "moreActions");
    auto* menu = new QMenu(button);
    const auto shownRun = [this]() -> const RunData& { return run_->data(); };
    folderExport_ = new FolderExport(
        *menu, outcome_, [this] { return FolderExport::Subject{run_->directory(), run_->data().settings()}; });
    menu->addSeparator();
    exports_.addToMenu(*menu, shownRun);
    menu->addSeparator();
    new RunMenu(*menu, actions_, outcome_, shownRun);
    menu->addSeparator();
    menu->addAction(tr("Open the run's directory"), this,
                    [this] { QDesktopServices::openUrl(QUrl::fromLocalFile(run_->directory().path())); });
    button->setMenu(menu);
    return button;
}

void RunHeader::connectActions() {
    connect(stopOrResumeButton_, &QPushButton::clicked, this, &RunHeader::stopOrResume);
    connect(changeButton_, &QPushButton::clicked, this, &RunHeader::changeRequested);
    connect(reportButton_, &QPushButton::clicked, this,
            [this] { exports_.writeReportTo({run_->directory()}, run_->directory().path() + "/report.html"); });
    connect(&exports_, &FileExport::busyChanged, this, &RunHeader::refresh);

    connect(&actions_, &RunActions::patched, this, [this](const QString& outcome) { showOutcome(outcome, "good"); });
    connect(&actions_, &RunActions::failed, this, [this](const QString& reason) {
        isCommandPending_ = false;
        showOutcome(reason, "danger");
        refresh();
    });
    connect(&actions_, &RunActions::commanded, this, [this] {
        isCommandPending_ = false;
        if (run_ != nullptr) {
            run_->refresh();
        }
        refresh();
    });
}

void RunHeader::showOutcome(const QString& text, const QString& tone) {
    outcome_.showMessage(text, tone, tr("Dismiss"), [this] { outcome_.hide(); });
}

void RunHeader::display(OpenRun* run) {
    if (run != run_) {
        run_ = run;
        isCommandPending_ = false;
        outcome_.hide();
    }
    refresh();
}

void RunHeader::refresh() {
    if (run_ == nullptr) {
        return;
    }
    const RunState& state = run_->data().state();
    const RunStage stage = state.stage();
    if (stage == RunStage::Failed && shownStage_ != RunStage::Failed) {
        outcome_.hide(); // The news of an earlier success would mislead.
    }
    shownStage_ = stage;

    title_->setText(run_->directory().name());
    title_->setToolTip(plainToolTip(run_->directory().path()));
    const StageBadge badge = run_->isLoaded() ? Figures::stage(stage, state.stopping && !state.isAbandoned())
                                              : StageBadge{.word = tr("Reading")};
    stageBadge_->setText(badge.word);
    setTone(stageBadge_, badge.tone);
    setUp_->setText(setUpText(run_->data()));
    refreshButtons();
}

void RunHeader::exportFolder() {
    folderExport_->exportNewest();
}

void RunHeader::refreshButtons() {
    const RunStage stage = run_->data().state().stage();
    const QString notLoaded = run_->isLoaded() ? QString() : tr("The run has not been read yet.");
    setDisabledReason(reportButton_, run_->isLoaded() ? exports_.busyReason() : notLoaded);
    setDisabledReason(changeButton_,
                      stage == RunStage::Queued ? tr("A queued run can be changed once it has started.") : notLoaded);

    QString disabledReason;
    if (!run_->isLoaded()) {
        disabledReason = notLoaded;
    } else if (isCommandPending_) {
        disabledReason = tr("Waiting for the run to answer.");
    } else if (stage == RunStage::Finished) {
        disabledReason = tr("The run has reached its end.");
    }
    stopOrResumeButton_->setText(stopOrResumeText());
    setDisabledReason(stopOrResumeButton_, disabledReason);
}

QString RunHeader::stopOrResumeText() const {
    const RunState& state = run_->data().state();
    if (run_->isLoaded() && isOver(state.stage())) {
        return tr("Resume");
    }
    if (state.stage() == RunStage::Queued) {
        return tr("Cancel");
    }
    return state.stopping ? tr("Stop now") : tr("Stop");
}

void RunHeader::stopOrResume() {
    // This is a copy, because another run may be shown by the time that the dialog closes.
    const RunDirectory run = run_->directory();
    const RunState& state = run_->data().state();
    const bool resumes = isOver(state.stage());
    const bool kills = !resumes && state.stopping;
    if (kills && !confirmKill()) {
        return;
    }

    isCommandPending_ = true;
    outcome_.hide();
    refresh();
    if (resumes) {
        actions_.resume(run);
    } else {
        actions_.command(run, kills ? Command::Kill : Command::Stop);
    }
}

bool RunHeader::confirmKill() {
    const QString question = tr("Stop without saving? The steps since the last checkpoint are lost.");
    return QMessageBox::question(this, tr("Stop now"), question) == QMessageBox::Yes;
}

} // namespace paceline
