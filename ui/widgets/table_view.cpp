#include "ui/widgets/table_view.h"

#include "ui/widgets/parts.h"

#include <QHeaderView>

namespace paceline {

TableView::TableView(const Theme& theme, const QString& title, const char* name, int wideColumn)
    : theme_(theme), wideColumn_(wideColumn) {
    constexpr int rowPixels = 22;
    setObjectName(name);
    setAccessibleName(title);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setEditTriggers(NoEditTriggers);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(rowPixels);
    verticalHeader()->setDefaultSectionSize(rowPixels);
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
    setColumnCount(static_cast<int>(table_.headings.size()));
    setRowCount(static_cast<int>(table_.rows.size()));
    setHorizontalHeaderLabels(table_.headings);
    for (int column = 0; column < columnCount(); ++column) {
        fillColumn(column);
        sizeColumn(column);
    }
}

void TableView::fillColumn(int column) {
    // A longer text may be cut off, so it is repeated in a tool tip.
    constexpr qsizetype maxLengthWithoutToolTip = 20;
    const Qt::Alignment alignment =
        (table_.alignment[column] == 'r' ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter;
    horizontalHeaderItem(column)->setTextAlignment(alignment);
    for (int row = 0; row < rowCount(); ++row) {
        if (item(row, column) == nullptr) {
            setItem(row, column, new QTableWidgetItem);
        }
        QTableWidgetItem& cell = *item(row, column);
        const QString tone = table_.tones.value(row);
        cell.setText(table_.rows[row][column]);
        cell.setToolTip(cell.text().size() > maxLengthWithoutToolTip ? plainToolTip(cell.text()) : QString());
        cell.setTextAlignment(alignment);
        cell.setForeground(theme_.colour(tone.isEmpty() ? "text" : tone));
    }
}

void TableView::sizeColumn(int column) {
    constexpr int maxColumnWidth = 360;
    const bool sharesSpareWidth = wideColumn_ < 0 && column > 0;
    const bool takesSpareWidth = column == wideColumn_ || sharesSpareWidth;
    if (takesSpareWidth) {
        horizontalHeader()->setSectionResizeMode(column, QHeaderView::Stretch);
        return;
    }
    const int contentWidth = std::max(sizeHintForColumn(column), horizontalHeader()->sectionSizeHint(column));
    const bool hasManyColumns = table_.headings.size() > 8;
    const int padding = hasManyColumns ? 4 : 24;
    setColumnWidth(column, std::min(maxColumnWidth, contentWidth + padding));
}

} // namespace paceline
