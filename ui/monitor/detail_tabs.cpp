#include "ui/monitor/detail_tabs.h"

#include "ui/widgets/parts.h"

#include <QScrollArea>
#include <QTabWidget>

namespace paceline {
namespace {

constexpr size_t mostGuardChanges = 1000;

Table newestFirst(Table table) {
    std::ranges::reverse(table.rows);
    std::ranges::reverse(table.tones);
    return table;
}

} // namespace

DetailTabs::DetailTabs(const Theme& theme, const NoticeActions& actions)
    : actions_(actions), tabs_(new QTabWidget), caption_(makeLabel({}, "muted")),
      ranks_(new TableView(theme, tr("Ranks"), "rankTable", 1)), time_(new TableView(theme, tr("Time"), "timeTable")),
      events_(new TableView(theme, tr("Events"), "eventTable", 1)),
      guard_(new TableView(theme, tr("Guard"), "guardTable", 1)),
      hosts_(new TableView(theme, tr("Hosts"), "hostTable", 1)),
      checkpoints_(new TableView(theme, tr("Checkpoints"), "checkpointTable", 4)), logs_(new LogPane(theme)),
      diagnoses_(new QScrollArea), diagnosisList_(new QVBoxLayout) {
    auto* list = new QWidget;
    list->setProperty("role", "clear");
    list->setLayout(diagnosisList_);
    diagnosisList_->setContentsMargins(0, 8, 0, 0);
    diagnosisList_->setSpacing(4);
    diagnosisList_->addStretch();
    diagnoses_->setObjectName("diagnoses");
    diagnoses_->setAccessibleName(tr("Diagnosis"));
    diagnoses_->setWidgetResizable(true);
    diagnoses_->setWidget(list);
    caption_->setObjectName("detailCaption");
    tabs_->setObjectName("detailTabs");
    tabs_->setCornerWidget(caption_);
    for (QWidget* page :
         std::initializer_list<QWidget*>{ranks_, diagnoses_, time_, events_, guard_, logs_, hosts_, checkpoints_}) {
        tabs_->addTab(page, page->accessibleName());
        page->setMinimumHeight(84);
    }
    QVBoxLayout* layout = makeCard(this);
    layout->setContentsMargins(16, 0, 16, 4);
    layout->addWidget(tabs_);
    connect(tabs_, &QTabWidget::currentChanged, this, &DetailTabs::refresh);
    connect(ranks_, &QTableWidget::itemSelectionChanged, this, [this] {
        const QModelIndexList rows = ranks_->selectionModel()->selectedRows();
        Q_EMIT rankSelected(rows.isEmpty() ? std::nullopt : std::optional(rows.first().row()));
    });
}

void DetailTabs::display(const OpenRun* run) {
    if (std::exchange(run_, run) != run) {
        ranks_->clearSelection();
        logs_->display(nullptr);
    }
    const int tab = tabs_->indexOf(guard_);
    if (const bool guarded = run != nullptr && trainsInWindows(run->data()); tabs_->isTabVisible(tab) != guarded) {
        tabs_->setTabVisible(tab, guarded);
    }
    const size_t found = run != nullptr ? run->diagnoses().size() : 0;
    if (const QString title = found > 0 ? tr("Diagnosis (%1)").arg(found) : tr("Diagnosis");
        tabs_->tabText(1) != title) {
        tabs_->setTabText(1, title);
    }
    refresh();
}

void DetailTabs::showLog(int rank) {
    tabs_->setCurrentWidget(logs_);
    logs_->showRank(rank);
}

void DetailTabs::searchLogs() {
    tabs_->setCurrentWidget(logs_);
    logs_->beginSearch();
}

void DetailTabs::breakDown(std::optional<std::pair<double, double>> stretch) {
    stretch_ = stretch;
    if (stretch) {
        tabs_->setCurrentWidget(time_);
    }
    refresh();
}

void DetailTabs::pointOut(std::optional<int> rank) {
    rank ? time_->selectRow(*rank) : time_->clearSelection();
}

void DetailTabs::refresh() {
    const QWidget* current = tabs_->currentWidget();
    const auto seconds = [](double time) { return QLocale().toString(time, 'f', 3); };
    caption_->setText(current != time_ ? QString()
                      : stretch_ ? tr("Selected: %1 s to %2 s").arg(seconds(stretch_->first), seconds(stretch_->second))
                                 : tr("The whole run"));
    if (run_ == nullptr) {
        return;
    }
    const RunData& data = run_->data();
    if (current == ranks_) {
        ranks_->display(Figures::ranks(data, run_->summary()));
    } else if (current == diagnoses_) {
        showDiagnoses();
    } else if (current == time_) {
        time_->display(Figures::timeByRank(data, stretch_));
    } else if (current == events_) {
        events_->display(newestFirst(Figures::events(data)));
    } else if (current == guard_) {
        Table table = newestFirst(Figures::guard(data, mostGuardChanges));
        if (table.rows.isEmpty()) {
            table.rows.append({{}, tr("Divergence has not passed its threshold."), {}, {}});
        }
        guard_->display(table);
    } else if (current == hosts_) {
        hosts_->display(Figures::hosts(data));
    } else if (current == checkpoints_) {
        checkpoints_->display(Figures::checkpoints(data));
    } else {
        logs_->display(&data);
    }
}

void DetailTabs::showDiagnoses() {
    const std::vector<Diagnosis>& found = run_->diagnoses();
    while (banners_.size() < std::max<qsizetype>(1, std::ssize(found))) {
        banners_ << new Banner("diagnosis");
        diagnosisList_->insertWidget(static_cast<int>(banners_.size()) - 1, banners_.last());
    }
    for (size_t index = 0; Banner * banner : banners_) {
        if (index < found.size()) {
            RunNotice::sayOf(*banner, found[index], run_->data(), actions_);
        } else {
            banner->say(index > 0 ? QString()
                                  : tr("Nothing found: no straggler, no bottleneck in loading data or on the link, no "
                                       "drift, no blow-up of the loss and no hang."),
                        {});
        }
        ++index;
    }
}

} // namespace paceline
