#include "ui/widgets/table_view.h"

#include "ui/widgets/parts.h"

#include <QHeaderView>

namespace paceline {

TableView::TableView(const Theme& theme, const QString& title, const char* name, int wideColumn)
    : theme_(theme), wideColumn_(wideColumn) {
    setObjectName(name);
    setAccessibleName(title);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setEditTriggers(NoEditTriggers);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(22);
    verticalHeader()->setDefaultSectionSize(22);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setMinimumSectionSize(64);
    connect(&theme, &Theme::changed, this, &TableView::fill);
}

void TableView::display(const Table& table) {
    if (table != table_) {
        table_ = table;
        fill();
    }
}

void TableView::fill() {
    const auto alignmentOf = [&](int column) {
        return (table_.alignment[column] == 'r' ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter;
    };
    setColumnCount(static_cast<int>(table_.headings.size()));
    setRowCount(static_cast<int>(table_.rows.size()));
    setHorizontalHeaderLabels(table_.headings);
    for (int column = 0; column < columnCount(); ++column) {
        horizontalHeaderItem(column)->setTextAlignment(alignmentOf(column));
        for (int row = 0; row < rowCount(); ++row) {
            if (item(row, column) == nullptr) {
                setItem(row, column, new QTableWidgetItem);
            }
            QTableWidgetItem& cell = *item(row, column);
            const QString tone = table_.tones.value(row);
            cell.setText(table_.rows[row][column]);
            cell.setToolTip(cell.text().size() > 20 ? plainToolTip(cell.text()) : QString());
            cell.setTextAlignment(alignmentOf(column));
            cell.setForeground(theme_.colour(tone.isEmpty() ? "text" : tone));
        }
        if (column == wideColumn_ || (wideColumn_ < 0 && column > 0)) {
            horizontalHeader()->setSectionResizeMode(column, QHeaderView::Stretch);
        } else {
            const int wanted = std::max(sizeHintForColumn(column), horizontalHeader()->sectionSizeHint(column));
            setColumnWidth(column, std::min(360, wanted + (table_.headings.size() > 8 ? 4 : 24)));
        }
    }
}

} // namespace paceline
