#include "ui/runs/notes_editor.h"

#include "core/support/wording.h"
#include "ui/widgets/parts.h"

#include <QGridLayout>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace paceline {

NotesEditor::NotesEditor() : tags_(new QLineEdit), note_(new QPlainTextEdit) {
    tags_->setObjectName("runTags");
    tags_->setAccessibleName(tr("Tags"));
    tags_->setPlaceholderText(tr("Such as baseline, keep"));
    note_->setObjectName("runNote");
    note_->setAccessibleName(tr("Note"));
    note_->setPlaceholderText(tr("What you tried, and what came of it. It is saved as you type."));
    note_->setTabChangesFocus(true);
    note_->setFixedHeight(56);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 4, 0, 8);
    grid->setHorizontalSpacing(16);
    grid->setVerticalSpacing(4);
    grid->addWidget(makeLabel(tr("Tags"), "muted"), 0, 0);
    grid->addWidget(makeLabel(tr("Note"), "muted"), 0, 1);
    grid->addWidget(tags_, 1, 0, Qt::AlignTop);
    grid->addWidget(note_, 1, 1);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(1, 2);

    writer_.setMaxThreadCount(1);
    pause_.setSingleShot(true);
    pause_.setInterval(600);
    connect(&pause_, &QTimer::timeout, this, [this] { save(!tags_->hasFocus()); });
    connect(note_, &QPlainTextEdit::textChanged, &pause_, qOverload<>(&QTimer::start));
    connect(tags_, &QLineEdit::editingFinished, this, [this] { save(true); });
}

NotesEditor::~NotesEditor() {
    tags_->disconnect(this);
    save(true);
    writer_.waitForDone();
}

RunNotes NotesEditor::typed() const {
    return {splitTags(tags_->text()), note_->toPlainText()};
}

void NotesEditor::fill(const RunNotes& notes) {
    if (typed().tags != notes.tags) {
        tags_->setText(notes.tags.join(", "));
    }
    if (typed().note != notes.note) {
        note_->setPlainText(notes.note);
    }
}

void NotesEditor::display(const ListedRun* run) {
    const bool same = run != nullptr && run_ && run_->path() == run->directory.path();
    if (!same) {
        save(true);
        run_ = run != nullptr ? std::optional(run->directory) : std::nullopt;
    }
    const RunNotes listed = run != nullptr ? run->notes : RunNotes();
    if (!same || (listed != listed_ && writing_ == 0 && typed() == stored_)) {
        fill(listed);
        listed_ = listed;
        stored_ = typed();
        if (const auto kept = kept_.find(run != nullptr ? run->directory.path() : QString()); kept != kept_.end()) {
            fill(kept->second);
        }
    }
    setEnabled(run != nullptr && run->notesProblem.isEmpty());
}

void NotesEditor::save(bool withTags) {
    const RunNotes now{withTags ? typed().tags : stored_.tags, typed().note};
    if (!run_ || now == stored_) {
        return;
    }
    ++writing_;
    writer_.start([this, run = *run_, before = std::exchange(stored_, now), now] {
        RunNotes written = before;
        QString failure;
        try {
            if (now.note != before.note) {
                written.note = changeNote(run, now.note).note;
            }
            if (now.tags != before.tags) {
                changeTags(run, now.tags, before.tags);
            }
        } catch (const std::exception& error) {
            failure = wording(reasonOf(error));
        }
        QMetaObject::invokeMethod(this, [this, run, now, written, failure] {
            --writing_;
            if (failure.isEmpty()) {
                kept_.erase(run.path());
                Q_EMIT saved();
                return;
            }
            kept_[run.path()] = now;
            stored_ = run_ && run_->path() == run.path() ? written : stored_;
            Q_EMIT failed(tr("The tags or the note of %1 are not saved. %2").arg(run.name(), failure));
        });
    });
}

} // namespace paceline
