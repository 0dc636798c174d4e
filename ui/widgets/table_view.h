#pragma once

#include "ui/figures/tables.h"
#include "ui/theme/theme.h"

#include <QTableWidget>

namespace paceline {

/// Shows a Table, read-only. It updates its cells in place, so the selection and the scroll position stay as they are.
class TableView : public QTableWidget {
public:
    /// The column `wideColumn` takes the spare width. With -1, all columns but the first share that width.
    TableView(const Theme& theme, const QString& title, const char* name, int wideColumn = -1);

    void display(const Table& table);

private:
    void fill();
    void fillColumn(int column);
    void sizeColumn(int column);

    const Theme& theme_;
    int wideColumn_;
    Table table_;
};

} // namespace paceline
