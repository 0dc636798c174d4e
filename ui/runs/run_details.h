#pragma once

#include "ui/runs/notes_editor.h"
#include "ui/runs/run_operations.h"
#include "ui/widgets/parts.h"

namespace paceline {

/// The card below the table of runs. It names the selected runs, and has the buttons that export, clone, resume, stop
/// and delete them. If one run is selected, it also edits that run's tags and note.
class RunDetails : public QWidget {
    Q_OBJECT

public:
    explicit RunDetails(RunOperations& operations);

    void display(std::vector<ListedRun> selectedRuns);
    [[nodiscard]] NotesEditor& notesEditor() const { return *notesEditor_; }
    /// Deletes the selected runs once the user has confirmed that. It does nothing while the Delete button is disabled.
    void confirmAndDelete();

private:
    void showRemark(const QString& text, const QString& tone = {});
    void showRemarkOn(const ListedRun& run);
    void refreshButtons();
    /// Enables a button with `help` as its tool tip, or else disables it and says why.
    void refreshButton(QPushButton* button, bool isPossible, const QString& whyNot, const QString& help);
    /// The directories of the selected runs that pass `test`, oldest first.
    [[nodiscard]] std::vector<RunDirectory> selectedRunsWhere(bool (*test)(const ListedRun&)) const;

    RunOperations& operations_;
    std::vector<ListedRun> runs_; ///< The selected runs, oldest first.
    ElidedLabel* titleLabel_;
    ElidedLabel* remarkLabel_;
    QPushButton* exportButton_; ///< It is shown only for one run whose workload can export a folder.
    QPushButton* cloneButton_;
    QPushButton* resumeButton_;
    QPushButton* queueButton_;
    QPushButton* stopButton_;
    QPushButton* deleteButton_;
    NotesEditor* notesEditor_;
};

} // namespace paceline
