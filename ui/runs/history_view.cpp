#include "ui/runs/history_view.h"

#include "ui/widgets/banner.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QShortcut>
#include <QStackedWidget>

namespace paceline {

HistoryView::HistoryView(const Theme& theme, RunChores& chores)
    : search_(new QLineEdit), compare_(makeButton(tr("Compare"), "compareRuns")),
      open_(makeButton(tr("Open"), "openRun", "accent")), table_(new RunTable(theme)), details_(new RunDetails(chores)),
      bodies_(new QStackedWidget) {
    search_->setObjectName("runSearch");
    search_->setAccessibleName(tr("Search the runs"));
    search_->setPlaceholderText(tr("Search names, tags and notes"));
    search_->setToolTip(plainTip(tr("Every word must match. Also: tag:baseline, training.lr=0.01")));
    search_->setClearButtonEnabled(true);
    search_->setMaximumWidth(360);
    QPushButton* browse = makeButton(tr("Open a directory…"), "browseRun");
    QPushButton* sweep = makeButton(tr("Sweep…"), "newSweep");
    sweep->setToolTip(plainTip(tr("Queues a run for each value of some settings, or for each policy.")));
    QHBoxLayout* header = makeRow({makeLabel(tr("Runs"), "title")}, {browse, sweep, compare_, open_});
    header->insertSpacing(1, 8);
    header->insertWidget(2, search_, 1);

    QLabel* reading = makeLabel(tr("Reading the runs…"), "heading");
    reading->setAlignment(Qt::AlignCenter);
    QPushButton* configure = makeButton(tr("Configure a run"), "firstRun", "accent");
    QPushButton* retry = makeButton(tr("Try again"), "listAgain", "accent");
    failure_ = makeEmptyState(tr("The runs cannot be listed."), retry);
    bodies_->addWidget(reading);
    bodies_->addWidget(makeEmptyState(tr("There are no runs yet."), configure));
    bodies_->addWidget(failure_);
    bodies_->addWidget(makeRunsBody());
    QVBoxLayout* layout = makePage(this);
    layout->setContentsMargins({});
    layout->addLayout(header);
    layout->addWidget(bodies_, 1);
    showBody(Body::Reading);
    showSelection();

    new QShortcut(QKeySequence::Find, this, this, [this] {
        search_->setFocus();
        search_->selectAll();
    });
    new QShortcut(QKeySequence::Delete, table_, details_, &RunDetails::deleteSelected, Qt::WidgetShortcut);
    connect(search_, &QLineEdit::textChanged, table_, &RunTable::setSearch);
    connect(search_, &QLineEdit::returnPressed, table_, qOverload<>(&QWidget::setFocus));
    connect(table_, &RunTable::selectedRunsChanged, this, &HistoryView::showSelection);
    connect(table_, &RunTable::runActivated, this, &HistoryView::chosen);
    connect(configure, &QPushButton::clicked, this, &HistoryView::configureRequested);
    connect(retry, &QPushButton::clicked, this, &HistoryView::refreshRequested);
    connect(sweep, &QPushButton::clicked, this, &HistoryView::sweepRequested);
    connect(open_, &QPushButton::clicked, this,
            [this] { Q_EMIT chosen(table_->selectedRuns().front().directory.path()); });
    connect(compare_, &QPushButton::clicked, this, [this] {
        std::vector<ListedRun> selected = table_->selectedRuns();
        std::ranges::stable_sort(selected, {}, &ListedRun::created);
        std::vector<RunDirectory> runs;
        std::ranges::transform(selected, std::back_inserter(runs), &ListedRun::directory);
        Q_EMIT comparisonRequested(runs);
    });
    connect(browse, &QPushButton::clicked, this, [this] {
        if (const QString path = QFileDialog::getExistingDirectory(this, tr("Open a run")); !path.isEmpty()) {
            Q_EMIT chosen(path);
        }
    });
}

QWidget* HistoryView::makeRunsBody() {
    QPushButton* all = makeButton(tr("Show all runs"), "clearSearch");
    connect(all, &QPushButton::clicked, search_, &QLineEdit::clear);
    noMatch_ = makeEmptyState(tr("No run matches the search."), all);
    auto* card = new QWidget;
    QVBoxLayout* inCard = makeCard(card);
    inCard->setContentsMargins(8, 8, 8, 8);
    inCard->addWidget(table_);
    inCard->addWidget(noMatch_);
    auto* body = new QWidget;
    QVBoxLayout* layout = makePage(body);
    layout->setContentsMargins({});
    layout->addWidget(card, 1);
    layout->addWidget(details_);
    return body;
}

void HistoryView::display(const std::vector<ListedRun>& runs) {
    table_->display(runs);
    showBody(runs.empty() ? Body::Empty : Body::Runs);
}

void HistoryView::showFailure(const QString& reason) {
    failure_->setToolTip(plainTip(reason));
    showBody(Body::Failed);
}

void HistoryView::showBody(Body body) {
    bodies_->setCurrentIndex(static_cast<int>(body));
    for (QWidget* widget : std::initializer_list<QWidget*>{search_, compare_, open_}) {
        widget->setVisible(body == Body::Runs);
    }
}

void HistoryView::showSelection() {
    std::vector<ListedRun> runs = table_->selectedRuns();
    setBlocked(open_, runs.size() == 1 ? QString() : tr("Select one run to open."));
    setBlocked(compare_, runs.size() > 1 && std::ssize(runs) <= mostSweepRuns
                             ? QString()
                             : tr("Tick from 2 to %1 runs to compare them.").arg(mostSweepRuns));
    details_->display(std::move(runs));
    const bool none = table_->model()->rowCount() == 0;
    table_->setVisible(!none);
    noMatch_->setVisible(none);
}

} // namespace paceline
