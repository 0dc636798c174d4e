#pragma once

#include "core/runs/summary/run_list.h"
#include "ui/theme/theme.h"

#include <QTableView>

namespace paceline {

class RunTableModel;

/// The table of all runs, filtered by a search and sorted by a column.
///
/// A run stays selected when the rows are refreshed or reordered. Each row has a check box that shows whether it is
/// selected, so the user can select several runs without holding Ctrl.
class RunTable : public QTableView {
    Q_OBJECT

public:
    explicit RunTable(const Theme& theme);

    void display(std::vector<ListedRun> runs);
    /// Shows only the runs for which matchesSearch() is true.
    void setSearch(const QString& search);
    /// The runs are in the order of their rows.
    [[nodiscard]] std::vector<ListedRun> selectedRuns() const;

Q_SIGNALS:
    /// Is emitted when the selection changes, and whenever the rows are refreshed, as the runs' metrics may be new.
    void selectedRunsChanged();
    void runActivated(const QString& directory);

protected:
    QItemSelectionModel::SelectionFlags selectionCommand(const QModelIndex& index, const QEvent* event) const override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void sortNewestFirst();
    /// Moves on to the next or the previous way of sorting.
    void cycleSortOrder(bool forwards);
    /// Filters and sorts the runs, and gives the result to the model.
    void refreshRows();
    void restoreSelection(const QSet<QString>& selectedPaths, const QString& currentPath);
    void fitColumns();

    RunTableModel* model_;
    std::vector<ListedRun> allRuns_;
    QString search_;
    bool isRefreshingRows_ = false; ///< Changes of the selection are not reported meanwhile.
};

} // namespace paceline
