#pragma once

#include "core/runs/summary/run_list.h"

#include <QThreadPool>
#include <QTimer>
#include <QWidget>

class QLineEdit;
class QPlainTextEdit;

namespace paceline {

/// Edits the tags and the note of one run. It has no Save button. It saves in the background shortly after typing, when
/// the focus leaves the tags, when another run is shown, and when it is destroyed.
class NotesEditor : public QWidget {
    Q_OBJECT

public:
    NotesEditor();
    ~NotesEditor() override;

    /// Shows the notes of `run`, which is null if there is none to edit. For the run that is shown already, new notes
    /// never replace what the user is typing.
    void display(const ListedRun* run);

Q_SIGNALS:
    void saved();
    void failed(const QString& reason);

private:
    /// How an attempt to save ended.
    struct WriteResult {
        RunNotes onDisk = {}; ///< After a failure, the notes that the file holds.
        QString failure = {}; ///< It is empty after a success.
    };

    [[nodiscard]] bool isShowing(const RunDirectory& run) const { return run_ && run_->path() == run.path(); }
    [[nodiscard]] RunNotes typedNotes() const;
    void fillInputs(const RunNotes& notes);
    /// `includeTags` is false while the user is typing a tag, so that half a tag isn't saved.
    void save(bool includeTags);
    /// Runs on the writer's thread.
    static WriteResult writeChanges(const RunDirectory& run, const RunNotes& before, const RunNotes& after);
    void onWriteEnded(const RunDirectory& run, const RunNotes& notes, const WriteResult& result);

    QLineEdit* tagsInput_;
    QPlainTextEdit* noteInput_;
    std::optional<RunDirectory> run_;
    RunNotes listedNotes_; ///< The notes that were last taken from the list of runs.
    RunNotes savedNotes_;  ///< The notes that will be on disk once the pending writes are done.
    /// The notes that could not be saved, by the run's directory. They are shown again when that run is.
    std::map<QString, RunNotes> unsavedNotes_;
    int pendingWrites_ = 0;
    QTimer saveDelay_;
    QThreadPool writer_; ///< It has one thread, so that the writes stay in order.
};

} // namespace paceline
