#include "ui/runs/comparison_view.h"

#include "ui/shared/overlay_charts.h"
#include "ui/widgets/banner.h"

#include <QFileInfo>
#include <QHeaderView>
#include <QSplitter>
#include <QTableWidget>

namespace paceline {
namespace {

constexpr int comparisonRowHeight = 22;
constexpr int maxComparisonLabelWidth = 360;

} // namespace

ComparisonView::ComparisonView(const Theme& theme, RunOperations& operations)
    : theme_(theme), progressLabel_(new ElidedLabel("muted")), stopButton_(makeButton(tr("Stop all"), "stopCompared")),
      reportButton_(makeButton(tr("Export report…"), "exportComparison")), outcome_(new Banner("comparisonOutcome")),
      exports_(*outcome_), splitter_(new QSplitter(Qt::Vertical)), charts_(new OverlayCharts(theme)),
      table_(new QTableWidget) {
    progressLabel_->setObjectName("comparisonProgress");
    stopButton_->setToolTip(
        plainToolTip(tr("Saves and stops those that are running, and cancels those that are queued.")));
    configureTable();
    auto* tableCard = new QWidget;
    makeCard(tableCard)->addWidget(table_);
    splitter_->setChildrenCollapsible(false);
    splitter_->setHandleWidth(12);
    splitter_->addWidget(charts_);
    splitter_->addWidget(tableCard);
    splitter_->setSizes({5000, 5000}); // Qt scales these down to two equal halves.

    QPushButton* backButton = makeIconButton(theme.icon("back"), tr("Back to all runs"), "leaveComparison");
    backButton->setShortcut(Qt::Key_Escape);
    QVBoxLayout* layout = makePage(this);
    layout->setContentsMargins({});
    layout->addLayout(
        makeRow({backButton, makeLabel(tr("Comparison"), "title"), progressLabel_}, {reportButton_, stopButton_}));
    layout->addWidget(outcome_);
    layout->addWidget(splitter_, 1);

    connect(backButton, &QPushButton::clicked, this, &ComparisonView::closed);
    connect(&theme, &Theme::changed, this, &ComparisonView::fillTable);
    connect(table_, &QTableView::activated, this, [this](const QModelIndex& cell) {
        Q_EMIT chosen(comparison_.runs[static_cast<size_t>(cell.column())].directory.path());
    });
    connect(stopButton_, &QPushButton::clicked, this, [this, &operations] { operations.stop(runs_); });
    connect(reportButton_, &QPushButton::clicked, this, [this] {
        const QString parentFolder = QFileInfo(runs_.front().path()).path();
        exports_.askForReport({runs_.begin(), runs_.end()}, parentFolder + "/comparison");
    });
    connect(&exports_, &FileExport::busyChanged, this, &ComparisonView::refreshReportButton);
    refreshReportButton();
}

void ComparisonView::configureTable() {
    table_->setObjectName("comparisonTable");
    table_->setAccessibleName(tr("Settings and outcomes of the runs"));
    table_->setShowGrid(false);
    table_->setWordWrap(false);
    table_->setTabKeyNavigation(false);
    table_->setEditTriggers(QTableWidget::NoEditTriggers);
    table_->setSelectionMode(QTableWidget::SingleSelection);
    table_->setHorizontalScrollMode(QTableWidget::ScrollPerPixel);
    table_->setCornerButtonEnabled(false);
    table_->verticalHeader()->setMinimumSectionSize(comparisonRowHeight);
    table_->verticalHeader()->setDefaultSectionSize(comparisonRowHeight);
    table_->verticalHeader()->setMaximumWidth(maxComparisonLabelWidth);
    table_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    table_->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    for (QHeaderView* header : {table_->horizontalHeader(), table_->verticalHeader()}) {
        header->setHighlightSections(false);
        header->setTextElideMode(Qt::ElideLeft);
    }
}

void ComparisonView::setRuns(const std::vector<RunDirectory>& runs) {
    runs_ = runs;
    charts_->setRuns(runs);
    const bool isExporting = !exports_.busyReason().isEmpty();
    if (!isExporting) {
        outcome_->hide();
    }
    refreshReportButton();
}

void ComparisonView::refreshReportButton() {
    setDisabledReason(reportButton_, runs_.empty() ? tr("No run is being compared.") : exports_.busyReason());
}

void ComparisonView::display(const std::vector<ListedRun>& allRuns) {
    std::vector<ListedRun> compared;
    for (const RunDirectory& run : runs_) {
        const auto found =
            std::ranges::find(allRuns, run.path(), [](const ListedRun& listed) { return listed.directory.path(); });
        if (found != allRuns.end()) {
            compared.push_back(*found);
        }
    }
    const auto overCount = std::ranges::count_if(compared, isOver, &ListedRun::stage);
    const auto queuedCount = std::ranges::count(compared, RunStage::Queued, &ListedRun::stage);
    const auto runningCount = std::ssize(compared) - overCount - queuedCount;
    const bool anyIsActive = runningCount + queuedCount > 0;
    if (compared.empty()) {
        progressLabel_->setText(tr("Waiting for the runs to be listed…"));
    } else if (anyIsActive) {
        progressLabel_->setText(
            tr("Running: %1 · queued: %2 · over: %3").arg(runningCount).arg(queuedCount).arg(overCount));
    } else {
        progressLabel_->setText(tr("Double-click a run's column to open it."));
    }
    stopButton_->setVisible(anyIsActive);
    comparison_ = Comparison(std::move(compared));
    fillTable();
}

void ComparisonView::fillTable() {
    const QStringList& titles = comparison_.titles;
    table_->setColumnCount(static_cast<int>(titles.size()));
    table_->setHorizontalHeaderLabels(titles);
    for (int column = 0; column < titles.size(); ++column) {
        const ListedRun& run = comparison_.runs[static_cast<size_t>(column)];
        table_->horizontalHeaderItem(column)->setToolTip(plainToolTip(run.directory.path()));
    }
    constexpr int headingCount = 2;
    table_->setRowCount(static_cast<int>(headingCount + comparison_.settings.size() + comparison_.outcomes.size()));
    const int firstSettingsRow = fillSection(0, tr("Outcomes"), comparison_.outcomes);
    const QString settingsHeading =
        comparison_.settings.isEmpty() ? tr("No setting differs") : tr("Settings that differ");
    fillSection(firstSettingsRow, settingsHeading, comparison_.settings);
    fitColumns();
}

int ComparisonView::fillSection(int firstRow, const QString& heading, const QList<Comparison::Row>& rows) {
    fillRow(firstRow, {.label = heading}, /*isHeading=*/true);
    int row = firstRow + 1;
    for (const Comparison::Row& content : rows) {
        fillRow(row, content, /*isHeading=*/false);
        ++row;
    }
    return row;
}

void ComparisonView::fillRow(int row, const Comparison::Row& content, bool isHeading) {
    constexpr int spacedHeadingHeight = 32;
    constexpr qsizetype maxCellLength = 400;
    constexpr qsizetype maxLengthWithoutToolTip = 20;
    constexpr qsizetype maxToolTipLength = 2000;

    QFont boldFont = font();
    boldFont.setWeight(QFont::DemiBold);
    auto* label = new QTableWidgetItem(content.label);
    label->setFont(isHeading ? boldFont : font());
    label->setTextAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    table_->setVerticalHeaderItem(row, label);
    table_->setRowHeight(row, isHeading && row > 0 ? spacedHeadingHeight : comparisonRowHeight);
    for (int column = 0; column < table_->columnCount(); ++column) {
        if (table_->item(row, column) == nullptr) {
            table_->setItem(row, column, new QTableWidgetItem);
        }
        QTableWidgetItem& cell = *table_->item(row, column);
        const QString text = content.cells.value(column);
        const bool isBest = content.best == column;
        cell.setText(isBest ? tr("best · %1").arg(text) : text.left(maxCellLength).simplified());
        cell.setToolTip(text.size() > maxLengthWithoutToolTip ? plainToolTip(text.left(maxToolTipLength)) : QString());
        cell.setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
        cell.setFont(isBest ? boldFont : font());
        cell.setForeground(theme_.colour(isBest ? "good" : "text"));
    }
}

/// Gives each column an equal share of the table's width, or more if its content needs that. Both have a limit.
void ComparisonView::fitColumns() {
    constexpr int tableMargins = 48;
    constexpr int cellPadding = 8;
    constexpr int maxContentWidth = 280;
    constexpr int maxEqualShare = 320;

    table_->resizeColumnsToContents();
    const int labelWidth = std::min(maxComparisonLabelWidth, table_->verticalHeader()->sizeHint().width());
    const int availableWidth = width() - tableMargins - labelWidth;
    const int equalShare = std::min(availableWidth / std::max(1, table_->columnCount()), maxEqualShare);
    for (int column = 0; column < table_->columnCount(); ++column) {
        const int contentWidth = std::min(table_->columnWidth(column) + cellPadding, maxContentWidth);
        table_->setColumnWidth(column, std::max(contentWidth, equalShare));
    }
}

void ComparisonView::resizeEvent(QResizeEvent* /*event*/) {
    fitColumns();
}

void ComparisonView::showEvent(QShowEvent* /*event*/) {
    fitColumns();
}

} // namespace paceline
