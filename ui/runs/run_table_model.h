#pragma once

// The model behind the table of runs, and the mapping between its columns and the sort orders.

#include "core/runs/summary/run_list.h"
#include "ui/theme/theme.h"

#include <QAbstractTableModel>

namespace paceline {

// The first column holds the check boxes. It is followed by one column for each RunOrder.
constexpr int checkBoxColumn = 0;
constexpr int runTableColumnCount = 9;

inline RunOrder orderOfColumn(int column) {
    return static_cast<RunOrder>(column - 1);
}

inline int columnOfOrder(RunOrder order) {
    return static_cast<int>(order) + 1;
}

/// Gives RunTable the text, colour and tool tip of each cell. It has one row per run, and neither filters nor sorts.
class RunTableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    RunTableModel(const Theme& theme, QObject* parent) : QAbstractTableModel(parent), theme_(theme) {}

    [[nodiscard]] const ListedRun& runAt(int row) const { return runs_[static_cast<size_t>(row)]; }
    [[nodiscard]] QString pathAt(int row) const { return runAt(row).directory.path(); }
    /// If the runs or their order have changed, this resets the model, which clears the selection, and returns true.
    bool setRuns(std::vector<ListedRun> runs);
    /// Shows an arrow in the heading of the column that the runs are sorted by.
    void setSortArrow(int column, Qt::SortOrder order);

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(runs_.size());
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : runTableColumnCount;
    }
    [[nodiscard]] QVariant headerData(int column, Qt::Orientation orientation, int role) const override;
    [[nodiscard]] QVariant data(const QModelIndex& cell, int role) const override;

private:
    static QString cellText(const ListedRun& run, RunOrder column);
    static QString cellToolTip(const ListedRun& run, RunOrder column);

    const Theme& theme_;
    std::vector<ListedRun> runs_;
    int sortColumn_ = -1;
    Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
};

} // namespace paceline
