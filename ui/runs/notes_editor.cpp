#include "ui/runs/notes_editor.h"

#include "core/support/wording.h"
#include "ui/widgets/parts.h"

#include <QGridLayout>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace paceline {

NotesEditor::NotesEditor() : tagsInput_(new QLineEdit), noteInput_(new QPlainTextEdit) {
    tagsInput_->setObjectName("runTags");
    tagsInput_->setAccessibleName(tr("Tags"));
    tagsInput_->setPlaceholderText(tr("Such as baseline, keep"));
    noteInput_->setObjectName("runNote");
    noteInput_->setAccessibleName(tr("Note"));
    noteInput_->setPlaceholderText(tr("What you tried, and what came of it. It is saved as you type."));
    noteInput_->setTabChangesFocus(true);
    noteInput_->setFixedHeight(56);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 4, 0, 8);
    grid->setHorizontalSpacing(16);
    grid->setVerticalSpacing(4);
    grid->addWidget(makeLabel(tr("Tags"), "muted"), 0, 0);
    grid->addWidget(makeLabel(tr("Note"), "muted"), 0, 1);
    grid->addWidget(tagsInput_, 1, 0, Qt::AlignTop);
    grid->addWidget(noteInput_, 1, 1);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(1, 2);

    writer_.setMaxThreadCount(1);
    saveDelay_.setSingleShot(true);
    saveDelay_.setInterval(std::chrono::milliseconds(600));
    connect(&saveDelay_, &QTimer::timeout, this, [this] { save(/*includeTags=*/!tagsInput_->hasFocus()); });
    connect(noteInput_, &QPlainTextEdit::textChanged, &saveDelay_, qOverload<>(&QTimer::start));
    connect(tagsInput_, &QLineEdit::editingFinished, this, [this] { save(/*includeTags=*/true); });
}

NotesEditor::~NotesEditor() {
    tagsInput_->disconnect(this); // The input may still emit editingFinished() after this object's members are gone.
    save(/*includeTags=*/true);
    writer_.waitForDone();
}

RunNotes NotesEditor::typedNotes() const {
    return {.tags = splitTags(tagsInput_->text()), .note = noteInput_->toPlainText()};
}

/// An input that already has its text is left alone, so that its cursor doesn't move.
void NotesEditor::fillInputs(const RunNotes& notes) {
    const RunNotes typed = typedNotes();
    if (typed.tags != notes.tags) {
        tagsInput_->setText(notes.tags.join(", "));
    }
    if (typed.note != notes.note) {
        noteInput_->setPlainText(notes.note);
    }
}

void NotesEditor::display(const ListedRun* run) {
    const bool isSameRun = run != nullptr && isShowing(run->directory);
    if (!isSameRun) {
        save(/*includeTags=*/true);
        run_ = run != nullptr ? std::optional(run->directory) : std::nullopt;
    }
    const RunNotes listed = run != nullptr ? run->notes : RunNotes();
    const bool hasUnsavedEdits = pendingWrites_ > 0 || typedNotes() != savedNotes_;
    const bool canShowNewerNotes = listed != listedNotes_ && !hasUnsavedEdits;
    if (!isSameRun || canShowNewerNotes) {
        fillInputs(listed);
        listedNotes_ = listed;
        savedNotes_ = typedNotes();
        if (run_ && unsavedNotes_.contains(run_->path())) {
            fillInputs(unsavedNotes_.at(run_->path()));
        }
    }
    setEnabled(run != nullptr && run->notesProblem.isEmpty());
}

void NotesEditor::save(bool includeTags) {
    RunNotes notes = typedNotes();
    if (!includeTags) {
        notes.tags = savedNotes_.tags;
    }
    if (!run_ || notes == savedNotes_) {
        return;
    }
    const RunNotes before = savedNotes_;
    savedNotes_ = notes;
    ++pendingWrites_;
    writer_.start([this, run = *run_, before, notes] {
        const WriteResult result = writeChanges(run, before, notes);
        QMetaObject::invokeMethod(this, [this, run, notes, result] { onWriteEnded(run, notes, result); });
    });
}

/// Only the differences are written, so what another process has changed meanwhile is kept.
NotesEditor::WriteResult NotesEditor::writeChanges(const RunDirectory& run, const RunNotes& before,
                                                   const RunNotes& after) {
    WriteResult result{.onDisk = before};
    try {
        if (after.note != before.note) {
            result.onDisk.note = changeNote(run, after.note).note;
        }
        if (after.tags != before.tags) {
            changeTags(run, after.tags, before.tags);
        }
    } catch (const std::exception& error) {
        result.failure = wording(reasonOf(error));
    }
    return result;
}

void NotesEditor::onWriteEnded(const RunDirectory& run, const RunNotes& notes, const WriteResult& result) {
    --pendingWrites_;
    if (result.failure.isEmpty()) {
        unsavedNotes_.erase(run.path());
        Q_EMIT saved();
        return;
    }
    unsavedNotes_[run.path()] = notes;
    if (isShowing(run)) {
        savedNotes_ = result.onDisk; // This makes the next save() try again.
    }
    Q_EMIT failed(tr("The tags or the note of %1 are not saved. %2").arg(run.name(), result.failure));
}

} // namespace paceline
