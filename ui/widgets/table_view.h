#pragma once

#include "ui/figures/tables.h"
#include "ui/theme/theme.h"

#include <QTableWidget>

namespace paceline {

/// Shows a Table, and keeps its selection and scroll position as the figures change.
class TableView : public QTableWidget {
public:
    /// `wideColumn` takes the spare width; with -1 all columns share it.
    TableView(const Theme& theme, const QString& title, const char* name, int wideColumn = -1);

    void display(const Table& table);

private:
    void fill();

    const Theme& theme_;
    int wideColumn_;
    Table table_;
};

} // namespace paceline
