#pragma once

#include "ui/runs/run_details.h"
#include "ui/runs/run_table.h"

class QLineEdit;
class QStackedWidget;

namespace paceline {

/// The Runs page's main view. It has a searchable table of all runs, above a card with the selected runs' details.
class HistoryView : public QWidget {
    Q_OBJECT

public:
    HistoryView(const Theme& theme, RunOperations& operations);

    void display(const std::vector<ListedRun>& runs);
    /// Replaces the table by a notice that the runs can't be listed, until the next display().
    void showFailure(const QString& reason);
    [[nodiscard]] NotesEditor& notesEditor() const { return details_->notesEditor(); }

Q_SIGNALS:
    /// The user wants to open this run.
    void chosen(const QString& directory);
    /// The runs are ordered oldest first.
    void comparisonRequested(const std::vector<RunDirectory>& runs);
    void sweepRequested();
    void configureRequested();
    void refreshRequested();

private:
    /// What is shown below the header. Each value is an index into `bodies_`.
    enum class Body : uint8_t { Loading, Empty, Failed, Runs };

    QLayout* makeHeader();
    void buildBodies();
    QWidget* makeRunsBody();
    void showBody(Body body);
    void refreshSelection();
    void compareSelectedRuns();
    void browseForRun();

    QLineEdit* searchInput_;
    QPushButton* compareButton_;
    QPushButton* openButton_;
    RunTable* table_;
    RunDetails* details_;
    QStackedWidget* bodies_;
    QWidget* noMatchNotice_ = nullptr;
    QWidget* failureNotice_ = nullptr;
};

} // namespace paceline
