#include "ui/runs/run_details.h"

#include "core/export/exports.h"
#include "core/support/settings_json.h"
#include "ui/shared/folder_export.h"
#include "ui/widgets/banner.h"

#include <QMenu>
#include <QMessageBox>

namespace paceline {
namespace {

bool mayBeResumed(const ListedRun& run) {
    return run.abandoned || run.stage == RunStage::Stopped || run.stage == RunStage::Failed;
}

bool mayBeStopped(const ListedRun& run) {
    return !isOver(run.stage);
}

bool mayBeDeleted(const ListedRun& run) {
    return isOver(run.stage);
}

const char* runRemarkTone(const ListedRun& run) {
    if (run.stage == RunStage::Failed) {
        return "danger";
    }
    const bool isSimplyWaiting = run.stage == RunStage::Queued && !run.abandoned;
    return isSimplyWaiting ? "" : "warning";
}

} // namespace

RunDetails::RunDetails(RunOperations& operations)
    : operations_(operations), titleLabel_(new ElidedLabel("heading")), remarkLabel_(new ElidedLabel("muted")),
      exportButton_(makeButton(tr("Export…"), "exportRun")), cloneButton_(makeButton(tr("Clone"), "cloneRun")),
      resumeButton_(makeButton(tr("Resume"), "resumeRun")), queueButton_(makeButton(tr("Queue to resume"), "queueRun")),
      stopButton_(makeButton({}, "stopRun")), deleteButton_(makeButton(tr("Delete…"), "deleteRun")),
      notesEditor_(new NotesEditor) {
    remarkLabel_->setObjectName("runRemark");
    QVBoxLayout* layout = makeCard(this);
    layout->addLayout(
        makeRow({titleLabel_}, {exportButton_, cloneButton_, resumeButton_, queueButton_, stopButton_, deleteButton_}));
    auto* exportOutcome = new Banner("runExportOutcome");
    layout->addWidget(remarkLabel_);
    layout->addWidget(exportOutcome);
    layout->addWidget(notesEditor_);
    auto* exportMenu = new QMenu(exportButton_);
    exportButton_->setMenu(exportMenu);
    new FolderExport(*exportMenu, *exportOutcome, [this]() -> std::optional<FolderExport::Subject> {
        if (runs_.size() != 1) {
            return std::nullopt;
        }
        return FolderExport::Subject{runs_.front().directory, settingsFromJson(runs_.front().settingsJson)};
    });

    connect(cloneButton_, &QPushButton::clicked, this, [this] { operations_.clone(runs_.front().directory); });
    connect(resumeButton_, &QPushButton::clicked, this,
            [this] { operations_.resume(selectedRunsWhere(mayBeResumed), /*queued=*/false); });
    connect(queueButton_, &QPushButton::clicked, this,
            [this] { operations_.resume(selectedRunsWhere(mayBeResumed), /*queued=*/true); });
    connect(stopButton_, &QPushButton::clicked, this, [this] { operations_.stop(selectedRunsWhere(mayBeStopped)); });
    connect(deleteButton_, &QPushButton::clicked, this, &RunDetails::confirmAndDelete);
    connect(&operations, &RunOperations::began, this, &RunDetails::refreshButtons);
    connect(&operations, &RunOperations::ended, this, &RunDetails::refreshButtons);
    display({});
}

std::vector<RunDirectory> RunDetails::selectedRunsWhere(bool (*test)(const ListedRun&)) const {
    std::vector<RunDirectory> directories;
    for (const ListedRun& run : runs_) {
        if (test(run)) {
            directories.push_back(run.directory);
        }
    }
    return directories;
}

void RunDetails::display(std::vector<ListedRun> selectedRuns) {
    runs_ = std::move(selectedRuns);
    std::ranges::stable_sort(runs_, {}, &ListedRun::created);
    const ListedRun* onlyRun = runs_.size() == 1 ? &runs_.front() : nullptr;
    if (onlyRun != nullptr) {
        titleLabel_->setText(onlyRun->directory.name());
        showRemarkOn(*onlyRun);
    } else if (runs_.empty()) {
        titleLabel_->setText(tr("No run is selected"));
        showRemark(tr("Select a run to tag it, or tick several to compare them."));
    } else {
        titleLabel_->setText(tr("%1 runs are selected").arg(countText(static_cast<double>(runs_.size()))));
        showRemark(tr("Compare lays their charts over each other, and shows how their settings differ."));
    }
    notesEditor_->display(onlyRun);
    exportButton_->setVisible(onlyRun != nullptr && canExportFolder(settingsFromJson(onlyRun->settingsJson)));
    refreshButtons();
}

void RunDetails::showRemarkOn(const ListedRun& run) {
    if (!run.notesProblem.isEmpty()) {
        showRemark(run.notesProblem, "danger");
    } else if (run.remark) {
        showRemark(wording(*run.remark), runRemarkTone(run));
    } else {
        showRemark(run.directory.path());
    }
}

void RunDetails::showRemark(const QString& text, const QString& tone) {
    remarkLabel_->setText(text);
    remarkLabel_->setToolTip(plainToolTip(text));
    setTone(remarkLabel_, tone);
}

void RunDetails::refreshButtons() {
    const bool isSingle = runs_.size() == 1;
    const bool anyIsResumable = std::ranges::any_of(runs_, mayBeResumed);
    const bool anyIsActive = std::ranges::any_of(runs_, mayBeStopped);
    const bool anyIsRunning = std::ranges::any_of(
        runs_, [](const ListedRun& run) { return !isOver(run.stage) && run.stage != RunStage::Queued; });
    const bool activeRunsAreQueued = anyIsActive && !anyIsRunning;

    // An active run can be resumed only if it has lost its supervisor. Resuming then gives it a new one.
    QString resumeHelp = tr("Resumes now from the newest checkpoint.");
    if (anyIsActive) {
        resumeHelp = activeRunsAreQueued ? tr("Puts the run back in the queue.") : tr("Follows the run again.");
    }
    const QString notResumable = tr("Only a run that has stopped or failed can be resumed.");

    stopButton_->setText(activeRunsAreQueued ? tr("Cancel") : tr("Stop"));
    refreshButton(cloneButton_, isSingle, tr("Select one run to clone."),
                  tr("Opens a new run file with this run's settings."));
    refreshButton(resumeButton_, anyIsResumable && isSingle,
                  anyIsResumable ? tr("Resume one run at a time, or queue them.") : notResumable, resumeHelp);
    refreshButton(queueButton_, anyIsResumable, notResumable,
                  tr("Resumes once your earlier runs no longer need its devices."));
    refreshButton(stopButton_, anyIsActive, tr("Only a run that is queued or running can be stopped."),
                  activeRunsAreQueued ? tr("Takes the selected runs out of the queue.")
                                      : tr("Saves and stops the selected runs."));
    refreshButton(deleteButton_, !anyIsActive, tr("A run that is queued or running must be stopped first."), {});
}

void RunDetails::refreshButton(QPushButton* button, bool isPossible, const QString& whyNot, const QString& help) {
    if (operations_.isBusy()) {
        setDisabledReason(button, tr("The last action is not done yet."));
    } else if (runs_.empty()) {
        setDisabledReason(button, tr("Select a run first."));
    } else if (!isPossible) {
        setDisabledReason(button, whyNot);
    } else {
        setDisabledReason(button, {});
        button->setToolTip(plainToolTip(help));
    }
}

void RunDetails::confirmAndDelete() {
    if (!deleteButton_->isEnabled()) {
        return;
    }
    const std::vector<RunDirectory> runs = selectedRunsWhere(mayBeDeleted);
    constexpr size_t maxListedPaths = 8;
    QStringList paths;
    for (size_t index = 0; index < std::min(runs.size(), maxListedPaths); ++index) {
        paths << runs[index].path();
    }
    if (runs.size() > maxListedPaths) {
        paths << tr("and %1 more").arg(runs.size() - maxListedPaths);
    }
    const QString question =
        runs.size() == 1
            ? tr("Delete this directory for good, with the run's checkpoints and weights?")
            : tr("Delete these %1 directories for good, with their checkpoints and weights?").arg(runs.size());
    QMessageBox box(QMessageBox::NoIcon, tr("Delete runs"), {}, QMessageBox::Yes | QMessageBox::Cancel, this);
    box.setTextFormat(Qt::PlainText);
    box.setText(question + "\n\n" + paths.join('\n'));
    box.button(QMessageBox::Yes)->setText(tr("Delete"));
    for (QAbstractButton* button : box.buttons()) {
        button->setIcon({});
    }
    box.setDefaultButton(QMessageBox::Cancel);
    if (box.exec() == QMessageBox::Yes) {
        operations_.remove(runs);
    }
}

} // namespace paceline
