#pragma once

#include "core/runs/summary/comparison.h"
#include "ui/runs/run_chores.h"
#include "ui/shared/run_exports.h"
#include "ui/theme/theme.h"
#include "ui/widgets/parts.h"

class QSplitter;
class QTableWidget;

namespace paceline {

class OverlayCharts;

/// Some runs side by side: the settings in which they differ, and their outcomes so far.
class ComparisonView : public QWidget {
    Q_OBJECT

public:
    ComparisonView(const Theme& theme, RunChores& chores);

    void setRuns(const std::vector<RunDirectory>& runs);
    /// Takes its runs' figures from all that are listed.
    void display(const std::vector<ListedRun>& listed);

Q_SIGNALS:
    void chosen(const QString& directory);
    void closed();

protected:
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    void blockReport();
    void fill();
    void fillRow(int row, const Comparison::Row& content, bool heading = false);
    void fitColumns();

    const Theme& theme_;
    std::vector<RunDirectory> runs_;
    Comparison comparison_{std::vector<ListedRun>()};
    ElidedLabel* progress_;
    QPushButton* stop_;
    QPushButton* report_;
    Banner* outcome_;
    RunExports exports_;
    QSplitter* split_;
    OverlayCharts* charts_;
    QTableWidget* table_;
};

} // namespace paceline
