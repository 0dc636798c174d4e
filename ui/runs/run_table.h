#pragma once

#include "core/runs/summary/run_list.h"
#include "ui/theme/theme.h"

#include <QTableView>

namespace paceline {

class RunTableModel;

/// The history, searched and sorted. The selection stays with its runs as the rows change. A tick box shows it, so
/// that several runs can be selected without a key.
class RunTable : public QTableView {
    Q_OBJECT

public:
    explicit RunTable(const Theme& theme);

    void display(std::vector<ListedRun> runs);
    void setSearch(const QString& search);
    /// In the order of the rows.
    [[nodiscard]] std::vector<ListedRun> selectedRuns() const;

Q_SIGNALS:
    /// Other runs are selected, or their figures have changed.
    void selectedRunsChanged();
    void runActivated(const QString& directory);

protected:
    QItemSelectionModel::SelectionFlags selectionCommand(const QModelIndex& index, const QEvent* event) const override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void arrange();
    void fitColumns();

    RunTableModel* model_;
    std::vector<ListedRun> all_;
    QString search_;
    bool arranging_ = false;
};

} // namespace paceline
