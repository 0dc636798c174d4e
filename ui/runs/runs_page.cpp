#include "ui/runs/runs_page.h"

#include "ui/widgets/banner.h"
#include "ui/widgets/parts.h"

#include <QFileDialog>

namespace paceline {
namespace {

constexpr int directoryColumn = 4;

} // namespace

RunsPage::RunsPage(const Theme& theme, const RunCatalog& catalog)
    : catalog_(catalog), table_(new TableView(theme, tr("Runs"), "runTable", directoryColumn)),
      open_(makeButton(tr("Open"), "openRun", "accent")) {
    QPushButton* configure = makeButton(tr("Configure a run"), "firstRun", "accent");
    addWidget(makeEmptyState(tr("There are no runs yet."), configure));
    QPushButton* browse = makeButton(tr("Open a directory…"), "browseRun");
    auto* card = new QWidget;
    makeCard(card)->addWidget(table_);
    auto* content = new QWidget;
    QVBoxLayout* layout = makePage(content);
    layout->addLayout(makeRow({makeLabel(tr("Runs"), "title")}, {browse, open_}));
    layout->addWidget(card, 1);
    addWidget(content);

    connect(configure, &QPushButton::clicked, this, &RunsPage::configureRequested);
    connect(&catalog, &RunCatalog::changed, this, &RunsPage::refresh);
    connect(table_, &QTableView::activated, this, &RunsPage::openCurrent);
    connect(open_, &QPushButton::clicked, this, &RunsPage::openCurrent);
    connect(browse, &QPushButton::clicked, this, [this] {
        if (const QString path = QFileDialog::getExistingDirectory(this, tr("Open a run")); !path.isEmpty()) {
            Q_EMIT chosen(path);
        }
    });
}

void RunsPage::refresh() {
    Table table{{tr("Run"), tr("State"), tr("Steps"), tr("Started"), tr("Directory")}, "llrll"};
    for (const auto& [run, stage, step, totalSteps, workloadId] : catalog_.runs()) {
        table.rows.append(
            {run.name(), Figures::stage(stage).first,
             totalSteps > 0 ? tr("%1 of %2").arg(countText(step), countText(totalSteps)) : countText(step),
             run.created().toLocalTime().toString("yyyy-MM-dd HH:mm"), run.path()});
        table.tones << (stage == Stage::Failed ? "danger" : "");
    }
    table_->display(table);
    if (table_->currentRow() < 0) {
        table_->setCurrentCell(0, 0);
    }
    setCurrentIndex(table.rows.isEmpty() ? 0 : 1);
}

void RunsPage::openCurrent() {
    if (const QTableWidgetItem* cell = table_->item(table_->currentRow(), directoryColumn)) {
        Q_EMIT chosen(cell->text());
    }
}

} // namespace paceline
