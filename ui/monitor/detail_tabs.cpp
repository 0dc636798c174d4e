#include "ui/monitor/detail_tabs.h"

#include "ui/widgets/parts.h"

#include <QComboBox>
#include <QPlainTextEdit>
#include <QScrollBar>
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

DetailTabs::DetailTabs(const Theme& theme)
    : tabs_(new QTabWidget), ranks_(new TableView(theme, tr("Ranks"), "rankTable", 1)),
      events_(new TableView(theme, tr("Events"), "eventTable", 1)),
      guard_(new TableView(theme, tr("Guard"), "guardTable", 1)),
      hosts_(new TableView(theme, tr("System"), "hostTable", 1)),
      checkpoints_(new TableView(theme, tr("Checkpoints"), "checkpointTable", 2)), logRank_(new QComboBox),
      log_(new QPlainTextEdit) {
    log_->setObjectName("log");
    log_->setAccessibleName(tr("Logs"));
    log_->setReadOnly(true);
    log_->setFont(fixedFont());
    log_->setPlaceholderText(tr("This rank has printed nothing."));
    logRank_->setAccessibleName(tr("The rank whose log is shown"));
    logRank_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    tabs_->setObjectName("detailTabs");
    tabs_->setCornerWidget(logRank_);
    for (QWidget* page : std::initializer_list<QWidget*>{ranks_, events_, guard_, log_, hosts_, checkpoints_}) {
        tabs_->addTab(page, page->accessibleName());
        page->setMinimumHeight(72);
    }
    QVBoxLayout* layout = makeCard(this);
    layout->setContentsMargins(16, 4, 16, 8);
    layout->addWidget(tabs_);
    connect(tabs_, &QTabWidget::currentChanged, this, &DetailTabs::refresh);
    connect(logRank_, &QComboBox::activated, this, &DetailTabs::refresh);
}

void DetailTabs::display(const RunData* data) {
    data_ = data;
    const int tab = tabs_->indexOf(guard_);
    if (const bool guarded = data != nullptr && trainsInWindows(*data); tabs_->isTabVisible(tab) != guarded) {
        tabs_->setTabVisible(tab, guarded);
    }
    refresh();
}

void DetailTabs::showLog(int rank) {
    tabs_->setCurrentWidget(log_);
    logRank_->setCurrentIndex(rank);
    refresh();
}

void DetailTabs::refresh() {
    const QWidget* current = tabs_->currentWidget();
    logRank_->setVisible(current == log_);
    if (data_ == nullptr) {
        return;
    }
    if (current == ranks_) {
        ranks_->display(Figures::ranks(*data_, Summary(*data_)));
    } else if (current == events_) {
        events_->display(newestFirst(Figures::events(*data_)));
    } else if (current == guard_) {
        Table table = newestFirst(Figures::guard(*data_, mostGuardChanges));
        if (table.rows.isEmpty()) {
            table.rows.append({{}, tr("Divergence has not passed its threshold."), {}, {}});
        }
        guard_->display(table);
    } else if (current == hosts_) {
        hosts_->display(Figures::hosts(*data_));
    } else if (current == checkpoints_) {
        checkpoints_->display(Figures::checkpoints(*data_));
    } else {
        refreshLog();
    }
}

void DetailTabs::refreshLog() {
    const RunState& state = data_->state();
    if (logRank_->count() != std::ssize(state.ranks)) {
        logRank_->clear();
        for (const RankState& rank : state.ranks) {
            logRank_->addItem(tr("Rank %1").arg(rank.rank));
        }
    }
    const QString text =
        logTail(data_->directory().rankFile(state.attempt, logRank_->currentIndex(), "log"), 64 << 10).trimmed();
    if (text != log_->property("shown").toString()) {
        QScrollBar& bar = *log_->verticalScrollBar();
        const int place = bar.value() == bar.maximum() ? std::numeric_limits<int>::max() : bar.value();
        log_->setProperty("shown", text);
        log_->setPlainText(text);
        bar.setValue(place);
    }
}

} // namespace paceline
