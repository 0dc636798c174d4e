#include "ui/runs/comparison_view.h"

#include "ui/shared/overlay_charts.h"
#include "ui/widgets/banner.h"

#include <QFileInfo>
#include <QHeaderView>
#include <QSplitter>
#include <QTableWidget>

namespace paceline {

ComparisonView::ComparisonView(const Theme& theme, RunChores& chores)
    : theme_(theme), progress_(new ElidedLabel("muted")), stop_(makeButton(tr("Stop all"), "stopCompared")),
      report_(makeButton(tr("Export report…"), "exportComparison")), outcome_(new Banner("comparisonOutcome")),
      exports_(*outcome_), split_(new QSplitter(Qt::Vertical)), charts_(new OverlayCharts(theme)),
      table_(new QTableWidget) {
    progress_->setObjectName("comparisonProgress");
    stop_->setToolTip(plainTip(tr("Saves and stops those that are running, and cancels those that are queued.")));
    table_->setObjectName("comparisonTable");
    table_->setAccessibleName(tr("Settings and outcomes of the runs"));
    table_->setShowGrid(false);
    table_->setWordWrap(false);
    table_->setTabKeyNavigation(false);
    table_->setEditTriggers(QTableWidget::NoEditTriggers);
    table_->setSelectionMode(QTableWidget::SingleSelection);
    table_->setHorizontalScrollMode(QTableWidget::ScrollPerPixel);
    table_->setCornerButtonEnabled(false);
    table_->verticalHeader()->setMinimumSectionSize(22);
    table_->verticalHeader()->setDefaultSectionSize(22);
    table_->verticalHeader()->setMaximumWidth(360);
    table_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    table_->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    for (QHeaderView* header : {table_->horizontalHeader(), table_->verticalHeader()}) {
        header->setHighlightSections(false);
        header->setTextElideMode(Qt::ElideLeft);
    }
    auto* card = new QWidget;
    makeCard(card)->addWidget(table_);
    split_->setChildrenCollapsible(false);
    split_->setHandleWidth(12);
    split_->addWidget(charts_);
    split_->addWidget(card);
    split_->setSizes({5000, 5000});

    QPushButton* back = makeIconButton(theme.icon("back"), tr("Back to all runs"), "leaveComparison");
    back->setShortcut(Qt::Key_Escape);
    QVBoxLayout* layout = makePage(this);
    layout->setContentsMargins({});
    layout->addLayout(makeRow({back, makeLabel(tr("Comparison"), "title"), progress_}, {report_, stop_}));
    layout->addWidget(outcome_);
    layout->addWidget(split_, 1);

    connect(back, &QPushButton::clicked, this, &ComparisonView::closed);
    connect(&theme, &Theme::changed, this, &ComparisonView::fill);
    connect(table_, &QTableView::activated, this, [this](const QModelIndex& cell) {
        Q_EMIT chosen(comparison_.runs[static_cast<size_t>(cell.column())].directory.path());
    });
    connect(stop_, &QPushButton::clicked, this, [this, &chores] { chores.stop(runs_); });
    connect(report_, &QPushButton::clicked, this, [this] {
        exports_.askForReport({runs_.begin(), runs_.end()}, QFileInfo(runs_.front().path()).path() + "/comparison");
    });
    connect(&exports_, &FileExport::obstacleChanged, this, &ComparisonView::blockReport);
    blockReport();
}

void ComparisonView::setRuns(const std::vector<RunDirectory>& runs) {
    runs_ = runs;
    charts_->setRuns(runs);
    if (exports_.obstacle().isEmpty()) {
        outcome_->hide();
    }
    blockReport();
}

void ComparisonView::blockReport() {
    setBlocked(report_, runs_.empty() ? tr("No run is being compared.") : exports_.obstacle());
}

void ComparisonView::display(const std::vector<ListedRun>& listed) {
    std::vector<ListedRun> own;
    for (const RunDirectory& run : runs_) {
        const auto found =
            std::ranges::find(listed, run.path(), [](const ListedRun& one) { return one.directory.path(); });
        if (found != listed.end()) {
            own.push_back(*found);
        }
    }
    const auto over = std::ranges::count_if(own, isOver, &ListedRun::stage);
    const auto queued = std::ranges::count(own, Stage::Queued, &ListedRun::stage);
    const auto running = std::ssize(own) - over - queued;
    progress_->setText(own.empty() ? tr("Waiting for the runs to be listed…")
                       : running + queued > 0
                           ? tr("Running: %1 · queued: %2 · over: %3").arg(running).arg(queued).arg(over)
                           : tr("Double-click a run's column to open it."));
    stop_->setVisible(running + queued > 0);
    comparison_ = Comparison(std::move(own));
    fill();
}

void ComparisonView::fill() {
    const QStringList& titles = comparison_.titles;
    table_->setColumnCount(static_cast<int>(titles.size()));
    table_->setHorizontalHeaderLabels(titles);
    for (int column = 0; column < titles.size(); ++column) {
        table_->horizontalHeaderItem(column)->setToolTip(
            plainTip(comparison_.runs[static_cast<size_t>(column)].directory.path()));
    }
    table_->setRowCount(static_cast<int>(2 + comparison_.settings.size() + comparison_.outcomes.size()));
    int row = 0;
    fillRow(row++, {tr("Outcomes"), {}}, true);
    std::ranges::for_each(comparison_.outcomes, [&](const Comparison::Row& one) { fillRow(row++, one); });
    fillRow(row++, {comparison_.settings.isEmpty() ? tr("No setting differs") : tr("Settings that differ"), {}}, true);
    std::ranges::for_each(comparison_.settings, [&](const Comparison::Row& one) { fillRow(row++, one); });
    fitColumns();
}

void ComparisonView::fillRow(int row, const Comparison::Row& content, bool heading) {
    QFont strong = font();
    strong.setWeight(QFont::DemiBold);
    auto* label = new QTableWidgetItem(content.label);
    label->setFont(heading ? strong : font());
    label->setTextAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    table_->setVerticalHeaderItem(row, label);
    table_->setRowHeight(row, heading && row > 0 ? 32 : 22);
    for (int column = 0; column < table_->columnCount(); ++column) {
        if (table_->item(row, column) == nullptr) {
            table_->setItem(row, column, new QTableWidgetItem);
        }
        QTableWidgetItem& cell = *table_->item(row, column);
        const QString text = content.cells.value(column);
        const bool best = content.best == column;
        cell.setText(best ? tr("best · %1").arg(text) : text.left(400).simplified());
        cell.setToolTip(text.size() > 20 ? plainTip(text.left(2000)) : QString());
        cell.setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
        cell.setFont(best ? strong : font());
        cell.setForeground(theme_.colour(best ? "good" : "text"));
    }
}

/// Columns are alike, and fill the table where their content leaves room.
void ComparisonView::fitColumns() {
    table_->resizeColumnsToContents();
    const int count = std::max(1, table_->columnCount());
    const int room = width() - 48 - std::min(360, table_->verticalHeader()->sizeHint().width());
    for (int column = 0; column < table_->columnCount(); ++column) {
        table_->setColumnWidth(column,
                               std::max(std::min(table_->columnWidth(column) + 8, 280), std::min(room / count, 320)));
    }
}

void ComparisonView::resizeEvent(QResizeEvent* /*event*/) {
    fitColumns();
}

void ComparisonView::showEvent(QShowEvent* /*event*/) {
    fitColumns();
}

} // namespace paceline
