#include "ui/runs/run_details.h"

#include <QMessageBox>

namespace paceline {
namespace {

bool mayBeResumed(const ListedRun& run) {
    return run.abandoned || run.stage == Stage::Stopped || run.stage == Stage::Failed;
}

bool mayBeStopped(const ListedRun& run) {
    return !isOver(run.stage);
}

bool mayBeDeleted(const ListedRun& run) {
    return isOver(run.stage);
}

} // namespace

RunDetails::RunDetails(RunChores& chores)
    : chores_(chores), title_(new ElidedLabel("heading")), remark_(new ElidedLabel("muted")),
      clone_(makeButton(tr("Clone"), "cloneRun")), resume_(makeButton(tr("Resume"), "resumeRun")),
      queue_(makeButton(tr("Queue to resume"), "queueRun")), stop_(makeButton({}, "stopRun")),
      delete_(makeButton(tr("Delete…"), "deleteRun")), notes_(new NotesEditor) {
    remark_->setObjectName("runRemark");
    QVBoxLayout* layout = makeCard(this);
    layout->addLayout(makeRow({title_}, {clone_, resume_, queue_, stop_, delete_}));
    layout->addWidget(remark_);
    layout->addWidget(notes_);

    connect(clone_, &QPushButton::clicked, this, [this] { chores_.clone(runs_.front().directory); });
    connect(resume_, &QPushButton::clicked, this, [this] { chores_.resume(selected(mayBeResumed), false); });
    connect(queue_, &QPushButton::clicked, this, [this] { chores_.resume(selected(mayBeResumed), true); });
    connect(stop_, &QPushButton::clicked, this, [this] { chores_.stop(selected(mayBeStopped)); });
    connect(delete_, &QPushButton::clicked, this, &RunDetails::deleteSelected);
    connect(&chores, &RunChores::began, this, &RunDetails::refreshButtons);
    connect(&chores, &RunChores::ended, this, &RunDetails::refreshButtons);
    display({});
}

std::vector<RunDirectory> RunDetails::selected(bool (*test)(const ListedRun&)) const {
    std::vector<RunDirectory> runs;
    for (const ListedRun& run : runs_) {
        if (test(run)) {
            runs.push_back(run.directory);
        }
    }
    return runs;
}

void RunDetails::display(std::vector<ListedRun> runs) {
    runs_ = std::move(runs);
    std::ranges::stable_sort(runs_, {}, &ListedRun::created);
    const ListedRun* one = runs_.size() == 1 ? &runs_.front() : nullptr;
    QString remark = runs_.empty()
                         ? tr("Select a run to tag it, or tick several to compare them.")
                         : tr("Compare lays their charts over each other, and shows how their settings differ.");
    QString tone;
    if (one != nullptr && !one->notesProblem.isEmpty()) {
        remark = one->notesProblem;
        tone = "danger";
    } else if (one != nullptr && !one->remark.isEmpty()) {
        remark = wording(messageFromJson(one->remark));
        tone = one->stage == Stage::Failed ? "danger" : one->stage == Stage::Queued && !one->abandoned ? "" : "warning";
    } else if (one != nullptr) {
        remark = one->directory.path();
    }
    title_->setText(one != nullptr  ? one->directory.name()
                    : runs_.empty() ? tr("No run is selected")
                                    : tr("%1 runs are selected").arg(countText(static_cast<double>(runs_.size()))));
    remark_->setText(remark);
    remark_->setToolTip(plainTip(remark));
    setTone(remark_, tone);
    notes_->display(one);
    refreshButtons();
}

void RunDetails::refreshButtons() {
    const auto allow = [this](QPushButton* button, bool possible, const QString& whyNot, const QString& help) {
        setBlocked(button, chores_.isBusy() ? tr("The last action is not done yet.")
                           : runs_.empty()  ? tr("Select a run first.")
                           : possible       ? QString()
                                            : whyNot);
        if (button->isEnabled()) {
            button->setToolTip(plainTip(help));
        }
    };
    const bool resumable = std::ranges::any_of(runs_, mayBeResumed);
    const QString notResumable = tr("Only a run that has stopped or failed can be resumed.");
    const bool live = std::ranges::any_of(runs_, mayBeStopped);
    const bool waits = live && std::ranges::all_of(runs_, [](const ListedRun& run) {
                           return isOver(run.stage) || run.stage == Stage::Queued;
                       });
    stop_->setText(waits ? tr("Cancel") : tr("Stop"));
    allow(clone_, runs_.size() == 1, tr("Select one run to clone."),
          tr("Opens a new run file with this run's settings."));
    allow(resume_, resumable && runs_.size() == 1,
          resumable ? tr("Resume one run at a time, or queue them.") : notResumable,
          waits  ? tr("Has the run wait for its turn again.")
          : live ? tr("Follows the run again.")
                 : tr("Goes on at once from the newest checkpoint."));
    allow(queue_, resumable, notResumable, tr("Goes on once your earlier runs are done with its devices."));
    allow(stop_, live, tr("Only a run that is queued or running can be stopped."),
          waits ? tr("Takes the selected runs out of the queue.") : tr("Saves and stops the selected runs."));
    allow(delete_, !live, tr("A run that is queued or running must be stopped first."), {});
}

void RunDetails::deleteSelected() {
    if (!delete_->isEnabled()) {
        return;
    }
    const std::vector<RunDirectory> runs = selected(mayBeDeleted);
    constexpr size_t mostNamed = 8;
    QStringList paths;
    for (size_t index = 0; index < std::min(runs.size(), mostNamed); ++index) {
        paths << runs[index].path();
    }
    if (runs.size() > mostNamed) {
        paths << tr("and %1 more").arg(runs.size() - mostNamed);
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
        chores_.remove(runs);
    }
}

} // namespace paceline
