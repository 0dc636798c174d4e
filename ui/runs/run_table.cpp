#include "ui/runs/run_table.h"

#include "ui/runs/run_table_model.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace paceline {
namespace {

/// Draws a check box that is ticked if its row is selected. In the row that has the keyboard focus, its outline is
/// stronger.
class SelectionBoxDelegate : public QStyledItemDelegate {
public:
    SelectionBoxDelegate(const Theme& theme, QObject* parent) : QStyledItemDelegate(parent), theme_(theme) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        const bool isSelected = option.state.testFlag(QStyle::State_Selected);
        const auto* view = qobject_cast<const QAbstractItemView*>(option.widget);
        const bool hasFocus = view != nullptr && view->hasFocus() && view->currentIndex().row() == index.row();
        const char* unfocusedOutline = isSelected ? "accent" : "faint";
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->translate(QPointF(option.rect.center()) + QPointF(0.5, 0.5)); // The half pixel keeps lines sharp.
        painter->setPen(theme_.colour(hasFocus ? "text" : unfocusedOutline));
        painter->setBrush(theme_.colour(isSelected ? "accent" : "card"));
        painter->drawRoundedRect(QRectF(-7, -7, 14, 14), 3, 3);
        if (isSelected) {
            const QPolygonF checkMark({{-3.5, 0}, {-1, 2.7}, {3.5, -2.7}});
            painter->setPen(QPen(theme_.colour("onAccent"), 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
            painter->drawPolyline(checkMark);
        }
        painter->restore();
    }

private:
    const Theme& theme_;
};

} // namespace

RunTable::RunTable(const Theme& theme) : model_(new RunTableModel(theme, this)) {
    setObjectName("runTable");
    setAccessibleName(tr("Runs"));
    QTableView::setModel(model_);
    setItemDelegateForColumn(checkBoxColumn, new SelectionBoxDelegate(theme, this));
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    setSelectionMode(ExtendedSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(28);
    QHeaderView& header = *horizontalHeader();
    header.setHighlightSections(false);
    header.setSectionResizeMode(QHeaderView::Fixed);
    header.setResizeContentsPrecision(200); // A column's width is judged by at most this many rows.
    sortNewestFirst();
    // A click on a heading should only sort. By default, QTableView would also select the column.
    disconnect(&header, SIGNAL(sectionPressed(int)), this, nullptr);
    disconnect(&header, SIGNAL(sectionEntered(int)), this, nullptr);

    connect(&header, &QHeaderView::sortIndicatorChanged, this, [this](int column) {
        if (column == checkBoxColumn) {
            sortNewestFirst();
        } else {
            refreshRows();
        }
    });
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        if (!isRefreshingRows_) {
            Q_EMIT selectedRunsChanged();
        }
    });
    connect(this, &QTableView::doubleClicked, this, [this](const QModelIndex& cell) {
        if (cell.column() != checkBoxColumn) {
            Q_EMIT runActivated(model_->pathAt(cell.row()));
        }
    });
}

void RunTable::display(std::vector<ListedRun> runs) {
    allRuns_ = std::move(runs);
    refreshRows();
}

void RunTable::setSearch(const QString& search) {
    search_ = search;
    refreshRows();
}

std::vector<ListedRun> RunTable::selectedRuns() const {
    std::vector<ListedRun> runs;
    for (int row = 0; row < model_->rowCount({}); ++row) {
        if (selectionModel()->isSelected(model_->index(row, checkBoxColumn))) {
            runs.push_back(model_->runAt(row));
        }
    }
    return runs;
}

void RunTable::sortNewestFirst() {
    horizontalHeader()->setSortIndicator(columnOfOrder(RunOrder::Started), Qt::DescendingOrder);
}

/// The cycle goes through the columns from left to right, and sorts by each first ascending and then descending.
void RunTable::cycleSortOrder(bool forwards) {
    constexpr int firstSortableColumn = checkBoxColumn + 1;
    constexpr int cycleLength = 2 * (runTableColumnCount - firstSortableColumn);
    const bool isDescending = horizontalHeader()->sortIndicatorOrder() == Qt::DescendingOrder;
    const int position =
        2 * (horizontalHeader()->sortIndicatorSection() - firstSortableColumn) + (isDescending ? 1 : 0);
    const int next = (position + (forwards ? 1 : cycleLength - 1)) % cycleLength;
    horizontalHeader()->setSortIndicator(firstSortableColumn + next / 2,
                                         next % 2 == 1 ? Qt::DescendingOrder : Qt::AscendingOrder);
}

void RunTable::refreshRows() {
    QSet<QString> selectedPaths;
    for (const ListedRun& run : selectedRuns()) {
        selectedPaths << run.directory.path();
    }
    const QString currentPath = currentIndex().isValid() ? model_->pathAt(currentIndex().row()) : QString();
    const int scrollPosition = verticalScrollBar()->value();

    const int sortColumn = horizontalHeader()->sortIndicatorSection();
    const Qt::SortOrder sortOrder = horizontalHeader()->sortIndicatorOrder();
    std::vector<ListedRun> shownRuns;
    std::ranges::copy_if(allRuns_, std::back_inserter(shownRuns),
                         [&](const ListedRun& run) { return matchesSearch(run, search_); });
    sortRuns(shownRuns, orderOfColumn(sortColumn), sortOrder == Qt::DescendingOrder);
    model_->setSortArrow(sortColumn, sortOrder);

    isRefreshingRows_ = true;
    const bool modelWasReset = model_->setRuns(std::move(shownRuns));
    if (modelWasReset && model_->rowCount({}) > 0) {
        restoreSelection(selectedPaths, currentPath);
        updateGeometries(); // This gives the scroll bar its new range.
        verticalScrollBar()->setValue(scrollPosition);
    }
    isRefreshingRows_ = false;
    fitColumns();
    Q_EMIT selectedRunsChanged();
}

void RunTable::restoreSelection(const QSet<QString>& selectedPaths, const QString& currentPath) {
    QItemSelection selection;
    int currentRow = 0;
    for (int row = 0; row < model_->rowCount({}); ++row) {
        const QString path = model_->pathAt(row);
        if (path == currentPath) {
            currentRow = row;
        }
        if (selectedPaths.contains(path)) {
            selection.select(model_->index(row, 0), model_->index(row, runTableColumnCount - 1));
        }
    }
    selectionModel()->setCurrentIndex(model_->index(currentRow, columnOfOrder(RunOrder::Name)),
                                      QItemSelectionModel::NoUpdate);
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
}

/// The columns between the name and the tags get the width that they need. The name and the tags share the rest, of
/// which the name gets two fifths, or more if it needs that.
void RunTable::fitColumns() {
    constexpr int checkBoxWidth = 32;
    constexpr int cellPadding = 4;
    constexpr int minNameWidth = 160;
    const int nameColumn = columnOfOrder(RunOrder::Name);
    const int tagsColumn = columnOfOrder(RunOrder::Tags);
    const auto neededWidth = [&](int column) {
        return std::max(sizeHintForColumn(column) + cellPadding, horizontalHeader()->sectionSizeHint(column));
    };

    setColumnWidth(checkBoxColumn, checkBoxWidth);
    int spareWidth = viewport()->width() - columnWidth(checkBoxColumn);
    for (int column = nameColumn + 1; column < tagsColumn; ++column) {
        setColumnWidth(column, neededWidth(column));
        spareWidth -= columnWidth(column);
    }
    const int minTagsWidth = horizontalHeader()->sectionSizeHint(tagsColumn);
    const int preferredNameWidth = std::max(neededWidth(nameColumn), spareWidth * 2 / 5);
    setColumnWidth(nameColumn, std::max(minNameWidth, std::min(preferredNameWidth, spareWidth - minTagsWidth)));
    setColumnWidth(tagsColumn, std::max(minTagsWidth, spareWidth - columnWidth(nameColumn)));
}

/// A click on a check box toggles its row, and leaves the other rows alone. With Shift, it selects a range as usual.
QItemSelectionModel::SelectionFlags RunTable::selectionCommand(const QModelIndex& index, const QEvent* event) const {
    const bool isMouseOnCheckBox =
        event != nullptr && event->isSinglePointEvent() && index.isValid() && index.column() == checkBoxColumn;
    if (!isMouseOnCheckBox || static_cast<const QInputEvent*>(event)->modifiers().testFlag(Qt::ShiftModifier)) {
        return QTableView::selectionCommand(index, event);
    }
    return event->type() == QEvent::MouseButtonPress ? QItemSelectionModel::Toggle | QItemSelectionModel::Rows
                                                     : QItemSelectionModel::NoUpdate;
}

void RunTable::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if ((key == Qt::Key_Return || key == Qt::Key_Enter) && currentIndex().isValid()) {
        Q_EMIT runActivated(model_->pathAt(currentIndex().row()));
    } else if (key == Qt::Key_Space && currentIndex().isValid()) {
        selectionModel()->select(currentIndex(), QItemSelectionModel::Toggle | QItemSelectionModel::Rows);
    } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
        cycleSortOrder(/*forwards=*/key == Qt::Key_Right);
    } else {
        QTableView::keyPressEvent(event);
    }
}

void RunTable::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    fitColumns();
}

} // namespace paceline
