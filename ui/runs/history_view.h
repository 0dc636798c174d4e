#pragma once

#include "ui/runs/run_details.h"
#include "ui/runs/run_table.h"

class QLineEdit;
class QStackedWidget;

namespace paceline {

/// The Runs page's first view: all runs, with a search and the selected ones' card.
class HistoryView : public QWidget {
    Q_OBJECT

public:
    HistoryView(const Theme& theme, RunChores& chores);

    void display(const std::vector<ListedRun>& runs);
    /// In place of the runs, until the next display().
    void showFailure(const QString& reason);
    [[nodiscard]] NotesEditor& notes() const { return details_->notes(); }

Q_SIGNALS:
    void chosen(const QString& directory);
    void comparisonRequested(const std::vector<RunDirectory>& runs);
    void sweepRequested();
    void configureRequested();
    void refreshRequested();

private:
    enum class Body : uint8_t { Reading, Empty, Failed, Runs };

    QWidget* makeRunsBody();
    void showBody(Body body);
    void showSelection();

    QLineEdit* search_;
    QPushButton* compare_;
    QPushButton* open_;
    RunTable* table_;
    RunDetails* details_;
    QStackedWidget* bodies_;
    QWidget* noMatch_ = nullptr;
    QWidget* failure_ = nullptr;
};

} // namespace paceline
