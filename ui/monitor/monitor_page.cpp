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

    overlay_->setObjectName("overlayOpenRuns");
    overlay_->setProperty("role", "slim");
    sections_->setHandleWidth(8);
    for (QWidget* section : std::initializer_list<QWidget*>{charts_, timeline_, details_}) {
        sections_->addWidget(section);
    }
    auto* content = new QWidget;
    QVBoxLayout* layout = makePage(content);
    layout->setContentsMargins(24, 12, 24, 12);
    layout->setSpacing(8);
    tabRow_->setLayout(makeRow({runs_}, {overlay_}));
    tabRow_->layout()->setContentsMargins({});
    for (QWidget* part : std::initializer_list<QWidget*>{tabRow_, header_, changeBar_, tiles_, outcome_, notice_}) {
        layout->addWidget(part);
    }
    layout->addWidget(sections_, 1);
    // On a low screen, banners make the page scroll rather than the window grow.
    sections_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    sections_->setMinimumHeight(464);
    auto* scroller = new QScrollArea;
    scroller->setWidgetResizable(true);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidget(content);
    addWidget(scroller);
    connectParts(actions);
    new QShortcut(QKeySequence::Find, content, details_, &DetailTabs::searchLogs);
    new QShortcut(QKeySequence::Close, content, this, [this] { closeRun(runs_->current()->directory().path()); });
}

void MonitorPage::connectParts(RunActions& actions) {
    const auto change = [this](const QString& key, const QString& value) {
        changeBar_->open(runs_->current()->directory(), runs_->current()->data().settings(), key, value);
    };
    TimelineView* view = &timeline_->view();
    noticeActions_ = {
        .showLog = [this](int rank) { details_->showLog(rank); },
        .resume = [this, &actions](const AttemptNotes& notes) { actions.resume(runs_->current()->directory(), notes); },
        .configure = [this] { Q_EMIT configureRequested(); },
        .reveal =
            [this, view](const Diagnosis& found) {
                view->reveal({found.from, found.to}, found.rank);
                details_->pointOut(found.rank);
            },
        .change = [change](const Diagnosis& found) { change(found.setting, found.value); }};
    connect(header_, &RunHeader::changeRequested, this,
            [this, change] { change(runs_->current()->data().state().runsScript() ? "" : "training.lr", {}); });
    connect(changeBar_, &ChangeBar::requested, this, [this, &actions](const QStringList& assignments) {
        outcome_->say(tr("Applying the change…"), {});
        actions.patch(runs_->current()->directory(), assignments);
    });
    connect(runs_, &RunTabs::opened, this, &MonitorPage::follow);
    connect(runs_, &RunTabs::switched, this, &MonitorPage::turnToCurrent);
    connect(overlay_, &QCheckBox::toggled, this, &MonitorPage::refreshPictures);
    connect(details_, &DetailTabs::rankSelected, charts_, &ChartRow::keepRank);
    connect(view, &TimelineView::selectionChanged, this, [this, view] { details_->breakDown(view->selection()); });
    connect(charts_, &ChartRow::picked, this, [this, view](double seconds) {
        if (!overlay_->isChecked()) {
            view->centreOn(seconds);
        }
    });
}

void MonitorPage::open(const RunDirectory& run) {
    runs_->open(run);
}

void MonitorPage::closeRun(const QString& path) {
    runs_->close(path);
}

QStringList MonitorPage::openPaths() const {
    QStringList paths;
    for (const RunData* run : runs_->all()) {
        paths << run->directory().path();
    }
    return paths;
}

void MonitorPage::follow(OpenRun& run) {
    connect(&run, &OpenRun::changed, this, [this, &run] {
        if (isVisible() && (&run == runs_->current() || overlay_->isChecked())) {
            refreshPictures();
        }
    });
    connect(&run, &OpenRun::reviewed, this, [this, &run] {
        if (isVisible() && &run == runs_->current()) {
            refreshFigures();
        }
    });
    connect(&run, &OpenRun::troubled, this,
            [this, &run](const QString& text) { Q_EMIT troubled(run.directory(), text); });
}

void MonitorPage::turnToCurrent() {
    const OpenRun* run = runs_->current();
    changeBar_->hide();
    tiles_->forgetWidths();
    tabRow_->setVisible(runs_->count() > 1);
    overlay_->setChecked(overlay_->isChecked() && runs_->count() > 1);
    refreshPictures();
    refreshFigures();
    setCurrentIndex(run != nullptr ? 1 : 0);
    Q_EMIT watching(run != nullptr ? run->directory().id() : QString());
}

void MonitorPage::showEvent(QShowEvent* /*event*/) {
    refreshPictures();
    refreshFigures();
}

void MonitorPage::refreshPictures() {
    OpenRun* run = runs_->current();
    header_->display(run);
    charts_->display(run == nullptr || overlay_->isChecked() ? runs_->all() : std::vector{&run->data()});
    timeline_->display(run != nullptr ? &run->data() : nullptr);
    if (run != nullptr) {
        RunNotice::sayOf(*notice_, *run, noticeActions_);
        shareHeight();
    }
}

void MonitorPage::refreshFigures() {
    const OpenRun* run = runs_->current();
    details_->display(run);
    if (run != nullptr) {
        tiles_->display(Figures::tiles(run->data(), run->summary()));
        RunNotice::sayOf(*notice_, *run, noticeActions_);
    }
}

/// By the number of ranks. After that the handles between the sections are the user's.
void MonitorPage::shareHeight() {
    const int ranks = std::clamp(runs_->current()->data().state().mostRanks, 2, 5);
    if (std::exchange(sharedFor_, ranks) != ranks) {
        const QList<int> shares = {330 - 12 * ranks, 88 + 30 * ranks, 92 + 22 * ranks};
        // Far above any real height, so that QSplitter takes them as proportions and not as minimums.
        sections_->setSizes({10 * shares[0], 10 * shares[1], 10 * shares[2]});
    }
}

} // namespace paceline
