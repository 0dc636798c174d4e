#pragma once

#include "core/runs/summary/run_list.h"
#include "ui/theme/theme.h"

#include <QAbstractTableModel>

namespace paceline {

/// After it comes a column for each RunOrder.
constexpr int tickColumn = 0;
constexpr int runTableColumns = 9;

inline RunOrder orderOfColumn(int column) {
    return static_cast<RunOrder>(column - 1);
}

inline int columnOfOrder(RunOrder order) {
    return static_cast<int>(order) + 1;
}

/// The words and colours of the history's rows.
class RunTableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    RunTableModel(const Theme& theme, QObject* parent) : QAbstractTableModel(parent), theme_(theme) {}

    [[nodiscard]] const ListedRun& at(int row) const { return runs_[static_cast<size_t>(row)]; }
    /// Returns whether the rows are other runs than before.
    bool replace(std::vector<ListedRun> runs);
    /// Puts an arrow into that column's heading.
    void markSorted(int column, Qt::SortOrder order);

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(runs_.size());
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : runTableColumns;
    }
    [[nodiscard]] QVariant headerData(int column, Qt::Orientation orientation, int role) const override;
    [[nodiscard]] QVariant data(const QModelIndex& cell, int role) const override;

private:
    static QString textOf(const ListedRun& run, RunOrder column);

    const Theme& theme_;
    std::vector<ListedRun> runs_;
    std::pair<int, Qt::SortOrder> sorted_{-1, Qt::AscendingOrder};
};

} // namespace paceline
