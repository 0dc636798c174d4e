#include "ui/monitor/detail_tabs.h"

#include "ui/widgets/parts.h"

#include <QScrollArea>
#include <QTabWidget>

namespace paceline {
namespace {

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
      media_(new MediaPane(theme)), diagnoses_(new QScrollArea), diagnosisList_(new QVBoxLayout) {
    setUpDiagnosisTab();
    caption_->setObjectName("detailCaption");
    tabs_->setObjectName("detailTabs");
    auto* corner = new QWidget;
    corner->setLayout(makeRow({}, {caption_, media_->filters()}));
    corner->layout()->setContentsMargins({});
    tabs_->setCornerWidget(corner);
    for (QWidget* page : std::initializer_list<QWidget*>{ranks_, media_, diagnoses_, time_, events_, guard_, logs_,
                                                         hosts_, checkpoints_}) {
        tabs_->addTab(page, page->accessibleName());
        page->setMinimumHeight(84);
    }
    tabs_->setTabVisible(tabs_->indexOf(media_), false);
    QVBoxLayout* layout = makeCard(this);
    layout->setContentsMargins(16, 0, 16, 4);
    layout->addWidget(tabs_);

    connect(tabs_, &QTabWidget::currentChanged, this, &DetailTabs::refreshCurrentTab);
    connect(tabs_, &QTabWidget::currentChanged, this, [this] { Q_EMIT mediaShown(tabs_->currentWidget() == media_); });
    connect(ranks_, &QTableWidget::itemSelectionChanged, this, [this] {
        const QModelIndexList rows = ranks_->selectionModel()->selectedRows();
        Q_EMIT rankSelected(rows.isEmpty() ? std::nullopt : std::optional(rows.first().row()));
    });
}

void DetailTabs::setUpDiagnosisTab() {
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
}

void DetailTabs::display(const OpenRun* run) {
    if (run != run_) {
        run_ = run;
        ranks_->clearSelection();
        logs_->display(nullptr);
    }

    // A tab is touched only if it changes, since that makes the tab bar lay itself out again.
    const int guardTab = tabs_->indexOf(guard_);
    const bool hasGuard = run != nullptr && run->data().settings().policyTraits().usesLocalSteps;
    if (tabs_->isTabVisible(guardTab) != hasGuard) {
        tabs_->setTabVisible(guardTab, hasGuard);
    }
    const int diagnosisTab = tabs_->indexOf(diagnoses_);
    const size_t diagnosisCount = run != nullptr ? run->diagnoses().size() : 0;
    const QString title = diagnosisCount > 0 ? tr("Diagnosis (%1)").arg(diagnosisCount) : tr("Diagnosis");
    if (tabs_->tabText(diagnosisTab) != title) {
        tabs_->setTabText(diagnosisTab, title);
    }
    refreshMediaTab();
    refreshCurrentTab();
}

void DetailTabs::refreshMediaTab() {
    media_->display(run_ != nullptr ? &run_->data() : nullptr);
    const int tab = tabs_->indexOf(media_);
    if (tabs_->tabText(tab) == media_->title()) {
        return;
    }
    const bool hasMedia = !media_->title().isEmpty();
    if (!hasMedia && tabs_->currentIndex() == tab) {
        tabs_->setCurrentWidget(ranks_);
    }
    if (tabs_->isTabVisible(tab) != hasMedia) {
        tabs_->setTabVisible(tab, hasMedia);
    }
    tabs_->setTabText(tab, media_->title());
}

void DetailTabs::showLog(int rank) {
    tabs_->setCurrentWidget(logs_);
    logs_->showRank(rank);
}

void DetailTabs::searchLogs() {
    tabs_->setCurrentWidget(logs_);
    logs_->focusSearch();
}

void DetailTabs::showTimeBreakdown(std::optional<std::pair<double, double>> interval) {
    breakdownInterval_ = interval;
    if (interval) {
        tabs_->setCurrentWidget(time_);
    }
    refreshCurrentTab();
}

void DetailTabs::selectBreakdownRow(std::optional<int> rank) {
    if (rank) {
        time_->selectRow(*rank);
    } else {
        time_->clearSelection();
    }
}

void DetailTabs::refreshCurrentTab() {
    const QWidget* current = tabs_->currentWidget();
    caption_->setText(current == time_ ? breakdownCaption() : QString());
    media_->filters()->setVisible(current == media_);
    if (run_ == nullptr) {
        return;
    }
    const RunData& data = run_->data();
    if (current == ranks_) {
        ranks_->display(Figures::ranks(data, run_->summary()));
    } else if (current == diagnoses_) {
        showDiagnoses();
    } else if (current == time_) {
        time_->display(Figures::timeByRank(data, breakdownInterval_));
    } else if (current == events_) {
        events_->display(newestFirst(Figures::events(data)));
    } else if (current == guard_) {
        showGuardChanges();
    } else if (current == hosts_) {
        hosts_->display(Figures::hosts(data));
    } else if (current == checkpoints_) {
        checkpoints_->display(Figures::checkpoints(data));
    } else if (current == logs_) {
        logs_->display(&data);
    }
}

QString DetailTabs::breakdownCaption() const {
    if (!breakdownInterval_) {
        return tr("The whole run");
    }
    const auto [from, to] = *breakdownInterval_;
    return tr("Selected: %1 s to %2 s").arg(QLocale().toString(from, 'f', 3), QLocale().toString(to, 'f', 3));
}

void DetailTabs::showGuardChanges() {
    constexpr size_t maxRows = 1000;
    Table table = newestFirst(Figures::guard(run_->data(), maxRows));
    if (table.rows.isEmpty()) {
        table.rows.append({{}, tr("Divergence has not passed its threshold."), {}, {}});
    }
    guard_->display(table);
}

void DetailTabs::showDiagnoses() {
    const std::vector<Diagnosis>& diagnoses = run_->diagnoses();
    // If nothing was found, one banner says so.
    const qsizetype bannersNeeded = std::max<qsizetype>(1, std::ssize(diagnoses));
    while (diagnosisBanners_.size() < bannersNeeded) {
        auto* banner = new Banner("diagnosis");
        diagnosisList_->insertWidget(static_cast<int>(diagnosisBanners_.size()), banner);
        diagnosisBanners_ << banner;
    }

    for (qsizetype index = 0; index < diagnosisBanners_.size(); ++index) {
        Banner& banner = *diagnosisBanners_[index];
        if (index < std::ssize(diagnoses)) {
            RunNotice::showDiagnosis(banner, diagnoses[static_cast<size_t>(index)], run_->data(), actions_);
        } else if (index == 0) {
            banner.showMessage(tr("Nothing found: no straggler, no bottleneck in loading data or on the link, no "
                                  "drift, no blow-up of the loss and no hang."),
                               {});
        } else {
            banner.showMessage({}, {});
        }
    }
}

} // namespace paceline
