#pragma once

#include "ui/runs/notes_editor.h"
#include "ui/runs/run_chores.h"
#include "ui/widgets/parts.h"

namespace paceline {

/// The card under the history: the selected runs, what can be done to them, and one run's tags and note.
class RunDetails : public QWidget {
    Q_OBJECT

public:
    explicit RunDetails(RunChores& chores);

    void display(std::vector<ListedRun> runs);
    [[nodiscard]] NotesEditor& notes() const { return *notes_; }
    /// Asks first.
    void deleteSelected();

private:
    void refreshButtons();
    /// Oldest first.
    [[nodiscard]] std::vector<RunDirectory> selected(bool (*test)(const ListedRun&)) const;

    RunChores& chores_;
    std::vector<ListedRun> runs_;
    ElidedLabel* title_;
    ElidedLabel* remark_;
    QPushButton* clone_;
    QPushButton* resume_;
    QPushButton* queue_;
    QPushButton* stop_;
    QPushButton* delete_;
    NotesEditor* notes_;
};

} // namespace paceline
