#include "ui/monitor/monitor_page.h"

#include "ui/monitor/change_bar.h"
#include "ui/monitor/detail_tabs.h"
#include "ui/monitor/run_header.h"
#include "ui/monitor/run_tabs.h"
#include "ui/monitor/tile_row.h"
#include "ui/plots/chart_row.h"
#include "ui/timeline/timeline_card.h"
#include "ui/widgets/parts.h"

#include <QCheckBox>
#include <QScrollArea>
#include <QShortcut>
#include <QSplitter>

namespace paceline {

MonitorPage::MonitorPage(const Theme& theme, RunActions& actions)
    : runs_(new RunTabs(theme, actions)), tabRow_(new QWidget), outcome_(new Banner("actionOutcome")),
      header_(new RunHeader(theme, actions, *outcome_)), changeBar_(new ChangeBar), tiles_(new TileRow),
      notice_(new Banner("runNotice")), overlay_(new QCheckBox(tr("Overlay the open runs"))),
      charts_(new ChartRow(theme)), timeline_(new TimelineCard(theme)), details_(new DetailTabs(theme, noticeActions_)),
      sections_(new QSplitter(Qt::Vertical)) {
    QPushButton* configure = makeButton(tr("Configure a run"), "goConfigure", "accent");
    addWidget(makeEmptyState(tr("No run is open. Launch one, or pick one under Runs."), configure));
    connect(configure, &QPushButton::clicked, this, &MonitorPage::configureRequested);

    QWidget* runView = makeRunView();
    auto* scroller = new QScrollArea;
    scroller->setWidgetResizable(true);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidget(runView);
    addWidget(scroller);

    bindNoticeActions(actions);
    connectWidgets(actions);
    new QShortcut(QKeySequence::Find, runView, details_, &DetailTabs::searchLogs);
    new QShortcut(QKeySequence::Close, runView, this, [this] { closeRun(runs_->current()->directory().path()); });
}

QWidget* MonitorPage::makeRunView() {
    overlay_->setObjectName("overlayOpenRuns");
    overlay_->setProperty("role", "slim");
    sections_->setHandleWidth(8);
    sections_->addWidget(charts_);
    sections_->addWidget(timeline_);
    sections_->addWidget(details_);

    auto* runView = new QWidget;
    QVBoxLayout* layout = makePage(runView);
    layout->setContentsMargins(24, 12, 24, 12);
    layout->setSpacing(8);
    tabRow_->setLayout(makeRow({runs_}, {overlay_}));
    tabRow_->layout()->setContentsMargins({});
    for (QWidget* row : std::initializer_list<QWidget*>{tabRow_, header_, changeBar_, tiles_, outcome_, notice_}) {
        layout->addWidget(row);
    }
    layout->addWidget(sections_, 1);
    // When banners appear on a small screen, the page must scroll, and the window must not grow.
    sections_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    sections_->setMinimumHeight(464);
    return runView;
}

void MonitorPage::bindNoticeActions(RunActions& actions) {
    noticeActions_.showLog = [this](int rank) { details_->showLog(rank); };
    noticeActions_.resume = [this, &actions](const AttemptOptions& options) {
        actions.resume(runs_->current()->directory(), options);
    };
    noticeActions_.configure = [this] { Q_EMIT configureRequested(); };
    noticeActions_.exportFolder = [this] { header_->exportFolder(); };
    noticeActions_.showInTimeline = [this](const Diagnosis& diagnosis) {
        makeRoomForMedia(false);
        timeline_->view().reveal({diagnosis.from, diagnosis.to}, diagnosis.rank);
        details_->selectBreakdownRow(diagnosis.rank);
    };
    noticeActions_.changeSetting = [this](const Diagnosis& diagnosis) {
        openChangeBar(diagnosis.setting, diagnosis.value);
    };
}

void MonitorPage::connectWidgets(RunActions& actions) {
    connect(header_, &RunHeader::changeRequested, this, [this] {
        // A script sets its own learning rate.
        const bool hasLrSetting = runs_->current()->data().settings().workloadTraits().usesEngine;
        openChangeBar(hasLrSetting ? "training.lr" : "", {});
    });
    connect(changeBar_, &ChangeBar::requested, this, [this, &actions](const QStringList& assignments) {
        outcome_->showMessage(tr("Applying the change…"), {});
        actions.patch(runs_->current()->directory(), assignments);
    });
    connect(runs_, &RunTabs::opened, this, &MonitorPage::connectRun);
    connect(runs_, &RunTabs::switched, this, &MonitorPage::showCurrentRun);
    connect(overlay_, &QCheckBox::toggled, this, &MonitorPage::refreshCharts);
    connect(details_, &DetailTabs::rankSelected, charts_, &ChartRow::pinRank);
    connect(details_, &DetailTabs::mediaShown, this, &MonitorPage::makeRoomForMedia);

    TimelineView* view = &timeline_->view();
    connect(view, &TimelineView::selectionChanged, this,
            [this, view] { details_->showTimeBreakdown(view->selection()); });
    connect(charts_, &ChartRow::picked, this, [this, view](double seconds) {
        if (!overlay_->isChecked()) {
            view->centreOn(seconds);
        }
    });
}

void MonitorPage::connectRun(OpenRun& run) {
    connect(&run, &OpenRun::changed, this, [this, &run] {
        const bool isCharted = &run == runs_->current() || overlay_->isChecked();
        if (isVisible() && isCharted) {
            refreshCharts();
        }
    });
    connect(&run, &OpenRun::diagnosed, this, [this, &run] {
        if (isVisible() && &run == runs_->current()) {
            refreshTables();
        }
    });
    connect(&run, &OpenRun::problemFound, this,
            [this, &run](const QString& text) { Q_EMIT problemFound(run.directory(), text); });
}

void MonitorPage::open(const RunDirectory& run) {
    runs_->open(run);
}

void MonitorPage::closeRun(const QString& path) {
    runs_->close(path);
}

QStringList MonitorPage::openPaths() const {
    QStringList paths;
    for (const RunData* run : runs_->dataOfAllRuns()) {
        paths << run->directory().path();
    }
    return paths;
}

void MonitorPage::openChangeBar(const QString& key, const QString& proposedValue) {
    const OpenRun& run = *runs_->current();
    changeBar_->open(run.directory(), run.data().settings(), key, proposedValue);
}

void MonitorPage::showCurrentRun() {
    constexpr int emptyStateIndex = 0;
    constexpr int runViewIndex = 1;
    const OpenRun* run = runs_->current();
    const bool hasSeveralRuns = runs_->count() > 1;
    changeBar_->hide();
    tiles_->forgetWidths();
    tabRow_->setVisible(hasSeveralRuns);
    if (!hasSeveralRuns) {
        overlay_->setChecked(false);
    }
    refreshCharts();
    refreshTables();
    setCurrentIndex(run != nullptr ? runViewIndex : emptyStateIndex);
    Q_EMIT shownRunChanged(run != nullptr ? run->directory().id() : QString());
}

void MonitorPage::showEvent(QShowEvent* /*event*/) {
    refreshCharts();
    refreshTables();
}

void MonitorPage::refreshCharts() {
    OpenRun* run = runs_->current();
    header_->display(run);
    if (run == nullptr || overlay_->isChecked()) {
        charts_->display(runs_->dataOfAllRuns());
    } else {
        charts_->display({&run->data()});
    }
    timeline_->display(run != nullptr ? &run->data() : nullptr);
    if (run != nullptr) {
        RunNotice::showForRun(*notice_, *run, noticeActions_);
        divideHeight();
    }
}

void MonitorPage::refreshTables() {
    const OpenRun* run = runs_->current();
    details_->display(run);
    if (run != nullptr) {
        tiles_->display(Figures::tiles(run->data(), run->summary()));
        RunNotice::showForRun(*notice_, *run, noticeActions_);
    }
}

void MonitorPage::makeRoomForMedia(bool isShown) {
    if (isShown == timeline_->isHidden()) {
        return;
    }
    if (isShown) {
        heightsWithTimeline_ = sections_->sizes();
    }
    timeline_->setVisible(!isShown);
    // Sizes that exceed the window act as a ratio.
    sections_->setSizes(isShown ? QList{3600, 0, 6400} : heightsWithTimeline_);
}

void MonitorPage::divideHeight() {
    const int ranks = std::clamp(runs_->current()->data().state().mostRanks, 2, 5);
    if (ranks == ranksOfHeights_ || timeline_->isHidden()) {
        return;
    }
    ranksOfHeights_ = ranks;

    // Each rank needs a lane in the timeline and a row in the tables.
    const int chartShare = 330 - 12 * ranks;
    const int timelineShare = 88 + 30 * ranks;
    const int detailShare = 92 + 22 * ranks;
    // The sizes are far above any real height, so that QSplitter takes them as proportions and not as minimums.
    constexpr int scale = 10;
    sections_->setSizes({scale * chartShare, scale * timelineShare, scale * detailShare});
}

} // namespace paceline
