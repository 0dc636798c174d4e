#include "ui/runs/run_table.h"

#include "ui/runs/run_table_model.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace paceline {
namespace {

class TickDelegate : public QStyledItemDelegate {
public:
    TickDelegate(const Theme& theme, QObject* parent) : QStyledItemDelegate(parent), theme_(theme) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        const bool ticked = option.state.testFlag(QStyle::State_Selected);
        const auto* view = qobject_cast<const QAbstractItemView*>(option.widget);
        const bool current = view != nullptr && view->hasFocus() && view->currentIndex().row() == index.row();
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->translate(QPointF(option.rect.center()) + QPointF(0.5, 0.5));
        painter->setPen(theme_.colour(current ? "text" : ticked ? "accent" : "faint"));
        painter->setBrush(theme_.colour(ticked ? "accent" : "card"));
        painter->drawRoundedRect(QRectF(-7, -7, 14, 14), 3, 3);
        if (ticked) {
            painter->setPen(QPen(theme_.colour("onAccent"), 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
            painter->drawPolyline(QPolygonF({{-3.5, 0}, {-1, 2.7}, {3.5, -2.7}}));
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
    setItemDelegateForColumn(tickColumn, new TickDelegate(theme, this));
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
    header.setResizeContentsPrecision(200);
    header.setSortIndicator(columnOfOrder(RunOrder::Started), Qt::DescendingOrder);
    // A click on a heading sorts, and selects no column.
    disconnect(&header, SIGNAL(sectionPressed(int)), this, nullptr);
    disconnect(&header, SIGNAL(sectionEntered(int)), this, nullptr);

    connect(&header, &QHeaderView::sortIndicatorChanged, this, [this](int column) {
        column == tickColumn
            ? horizontalHeader()->setSortIndicator(columnOfOrder(RunOrder::Started), Qt::DescendingOrder)
            : arrange();
    });
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        if (!arranging_) {
            Q_EMIT selectedRunsChanged();
        }
    });
    connect(this, &QTableView::doubleClicked, this, [this](const QModelIndex& cell) {
        if (cell.column() != tickColumn) {
            Q_EMIT runActivated(model_->at(cell.row()).directory.path());
        }
    });
}

void RunTable::display(std::vector<ListedRun> runs) {
    all_ = std::move(runs);
    arrange();
}

void RunTable::setSearch(const QString& search) {
    search_ = search;
    arrange();
}

std::vector<ListedRun> RunTable::selectedRuns() const {
    std::vector<ListedRun> runs;
    for (int row = 0; row < model_->rowCount({}); ++row) {
        if (selectionModel()->isSelected(model_->index(row, tickColumn))) {
            runs.push_back(model_->at(row));
        }
    }
    return runs;
}

void RunTable::arrange() {
    QSet<QString> selected;
    std::ranges::for_each(selectedRuns(), [&](const ListedRun& run) { selected << run.directory.path(); });
    const QString current = currentIndex().isValid() ? model_->at(currentIndex().row()).directory.path() : QString();
    const int scrolled = verticalScrollBar()->value();
    std::vector<ListedRun> shown;
    std::ranges::copy_if(all_, std::back_inserter(shown),
                         [&](const ListedRun& run) { return matchesSearch(run, search_); });
    sortRuns(shown, orderOfColumn(horizontalHeader()->sortIndicatorSection()),
             horizontalHeader()->sortIndicatorOrder() == Qt::DescendingOrder);
    model_->markSorted(horizontalHeader()->sortIndicatorSection(), horizontalHeader()->sortIndicatorOrder());
    arranging_ = true;
    if (model_->replace(std::move(shown)) && model_->rowCount({}) > 0) {
        QItemSelection selection;
        int currentRow = 0;
        for (int row = 0; row < model_->rowCount({}); ++row) {
            const QString& path = model_->at(row).directory.path();
            currentRow = path == current ? row : currentRow;
            if (selected.contains(path)) {
                selection.select(model_->index(row, 0), model_->index(row, runTableColumns - 1));
            }
        }
        selectionModel()->setCurrentIndex(model_->index(currentRow, 1), QItemSelectionModel::NoUpdate);
        selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
        updateGeometries();
        verticalScrollBar()->setValue(scrolled);
    }
    arranging_ = false;
    fitColumns();
    Q_EMIT selectedRunsChanged();
}

/// Figures get what they need, and the name and the tags share the rest.
void RunTable::fitColumns() {
    const int name = columnOfOrder(RunOrder::Name);
    const int tags = columnOfOrder(RunOrder::Tags);
    const auto wanted = [&](int column) {
        return std::max(sizeHintForColumn(column) + 4, horizontalHeader()->sectionSizeHint(column));
    };
    setColumnWidth(tickColumn, 32);
    int left = viewport()->width() - columnWidth(tickColumn);
    for (int column = name + 1; column < tags; ++column) {
        setColumnWidth(column, wanted(column));
        left -= columnWidth(column);
    }
    const int leastForTags = horizontalHeader()->sectionSizeHint(tags);
    setColumnWidth(name, std::max(160, std::min(std::max(wanted(name), left * 2 / 5), left - leastForTags)));
    setColumnWidth(tags, std::max(leastForTags, left - columnWidth(name)));
}

QItemSelectionModel::SelectionFlags RunTable::selectionCommand(const QModelIndex& index, const QEvent* event) const {
    if (event == nullptr || !event->isSinglePointEvent() || !index.isValid() || index.column() != tickColumn ||
        static_cast<const QInputEvent*>(event)->modifiers().testFlag(Qt::ShiftModifier)) {
        return QTableView::selectionCommand(index, event);
    }
    return event->type() == QEvent::MouseButtonPress ? QItemSelectionModel::Toggle | QItemSelectionModel::Rows
                                                     : QItemSelectionModel::NoUpdate;
}

void RunTable::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const int sorted = horizontalHeader()->sortIndicatorSection();
    if ((key == Qt::Key_Return || key == Qt::Key_Enter) && currentIndex().isValid()) {
        Q_EMIT runActivated(model_->at(currentIndex().row()).directory.path());
    } else if (key == Qt::Key_Space && currentIndex().isValid()) {
        selectionModel()->select(currentIndex(), QItemSelectionModel::Toggle | QItemSelectionModel::Rows);
    } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
        // Through the columns, each upward and then downward.
        const bool descending = horizontalHeader()->sortIndicatorOrder() == Qt::DescendingOrder;
        const int orders = 2 * (runTableColumns - 1);
        const int next = (2 * (sorted - 1) + (descending ? 1 : 0) + (key == Qt::Key_Right ? 1 : orders - 1)) % orders;
        horizontalHeader()->setSortIndicator(next / 2 + 1, next % 2 == 1 ? Qt::DescendingOrder : Qt::AscendingOrder);
    } else {
        QTableView::keyPressEvent(event);
    }
}

void RunTable::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    fitColumns();
}

} // namespace paceline
