#pragma once

#include "core/runs/summary/comparison.h"
#include "ui/runs/run_operations.h"
#include "ui/shared/run_exports.h"
#include "ui/theme/theme.h"
#include "ui/widgets/parts.h"

class QSplitter;
class QTableWidget;

namespace paceline {

class OverlayCharts;

/// Compares several runs, which may still be queued or training. It draws them in the same charts, above a table with
/// one column per run. The table's rows are the results so far, and the settings in which the runs differ.
class ComparisonView : public QWidget {
    Q_OBJECT

public:
    ComparisonView(const Theme& theme, RunOperations& operations);

    /// Chooses the runs to compare. The table follows at the next display().
    void setRuns(const std::vector<RunDirectory>& runs);
    /// Updates the table with the compared runs' metrics, which it picks from the list of all runs.
    void display(const std::vector<ListedRun>& allRuns);

Q_SIGNALS:
    /// The user wants to open this run.
    void chosen(const QString& directory);
    void closed();

protected:
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    void configureTable();
    void refreshReportButton();
    void fillTable();
    /// Fills the heading at `firstRow` and the rows below it. Returns the index of the next free row.
    int fillSection(int firstRow, const QString& heading, const QList<Comparison::Row>& rows);
    void fillRow(int row, const Comparison::Row& content, bool isHeading);
    void fitColumns();

    const Theme& theme_;
    std::vector<RunDirectory> runs_;
    Comparison comparison_{std::vector<ListedRun>()};
    ElidedLabel* progressLabel_;
    QPushButton* stopButton_;
    QPushButton* reportButton_;
    Banner* outcome_;
    RunExports exports_;
    QSplitter* splitter_;
    OverlayCharts* charts_;
    QTableWidget* table_;
};

} // namespace paceline
