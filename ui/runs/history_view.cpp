#include "ui/runs/history_view.h"

#include "ui/widgets/banner.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QShortcut>
#include <QStackedWidget>

namespace paceline {

HistoryView::HistoryView(const Theme& theme, RunOperations& operations)
    : searchInput_(new QLineEdit), compareButton_(makeButton(tr("Compare"), "compareRuns")),
      openButton_(makeButton(tr("Open"), "openRun", "accent")), table_(new RunTable(theme)),
      details_(new RunDetails(operations)), bodies_(new QStackedWidget) {
    QLayout* header = makeHeader();
    buildBodies();
    QVBoxLayout* layout = makePage(this);
    layout->setContentsMargins({});
    layout->addLayout(header);
    layout->addWidget(bodies_, 1);
    showBody(Body::Loading);
    refreshSelection();

    new QShortcut(QKeySequence::Find, this, this, [this] {
        searchInput_->setFocus();
        searchInput_->selectAll();
    });
    new QShortcut(QKeySequence::Delete, table_, details_, &RunDetails::confirmAndDelete, Qt::WidgetShortcut);
    connect(searchInput_, &QLineEdit::textChanged, table_, &RunTable::setSearch);
    connect(searchInput_, &QLineEdit::returnPressed, table_, qOverload<>(&QWidget::setFocus));
    connect(table_, &RunTable::selectedRunsChanged, this, &HistoryView::refreshSelection);
    connect(table_, &RunTable::runActivated, this, &HistoryView::chosen);
    connect(openButton_, &QPushButton::clicked, this,
            [this] { Q_EMIT chosen(table_->selectedRuns().front().directory.path()); });
    connect(compareButton_, &QPushButton::clicked, this, &HistoryView::compareSelectedRuns);
}

QLayout* HistoryView::makeHeader() {
    searchInput_->setObjectName("runSearch");
    searchInput_->setAccessibleName(tr("Search the runs"));
    searchInput_->setPlaceholderText(tr("Search names, tags and notes"));
    searchInput_->setToolTip(plainToolTip(tr("Every word must match. Also: tag:baseline, training.lr=0.01")));
    searchInput_->setClearButtonEnabled(true);
    searchInput_->setMaximumWidth(360);
    QPushButton* browseButton = makeButton(tr("Open a directory…"), "browseRun");
    QPushButton* sweepButton = makeButton(tr("Sweep…"), "newSweep");
    sweepButton->setToolTip(plainToolTip(tr("Queues a run for each value of some settings, or for each policy.")));
    connect(browseButton, &QPushButton::clicked, this, &HistoryView::browseForRun);
    connect(sweepButton, &QPushButton::clicked, this, &HistoryView::sweepRequested);
    QHBoxLayout* header =
        makeRow({makeLabel(tr("Runs"), "title")}, {browseButton, sweepButton, compareButton_, openButton_});
    header->insertSpacing(1, 8);
    header->insertWidget(2, searchInput_, 1);
    return header;
}

void HistoryView::buildBodies() {
    QLabel* loadingLabel = makeLabel(tr("Reading the runs…"), "heading");
    loadingLabel->setAlignment(Qt::AlignCenter);
    QPushButton* configureButton = makeButton(tr("Configure a run"), "firstRun", "accent");
    QPushButton* retryButton = makeButton(tr("Try again"), "listAgain", "accent");
    connect(configureButton, &QPushButton::clicked, this, &HistoryView::configureRequested);
    connect(retryButton, &QPushButton::clicked, this, &HistoryView::refreshRequested);
    failureNotice_ = makeEmptyState(tr("The runs cannot be listed."), retryButton);
    bodies_->addWidget(loadingLabel);
    bodies_->addWidget(makeEmptyState(tr("There are no runs yet."), configureButton));
    bodies_->addWidget(failureNotice_);
    bodies_->addWidget(makeRunsBody());
}

QWidget* HistoryView::makeRunsBody() {
    QPushButton* clearButton = makeButton(tr("Show all runs"), "clearSearch");
    connect(clearButton, &QPushButton::clicked, searchInput_, &QLineEdit::clear);
    noMatchNotice_ = makeEmptyState(tr("No run matches the search."), clearButton);
    auto* tableCard = new QWidget;
    QVBoxLayout* cardLayout = makeCard(tableCard);
    cardLayout->setContentsMargins(8, 8, 8, 8);
    cardLayout->addWidget(table_);
    cardLayout->addWidget(noMatchNotice_);
    auto* body = new QWidget;
    QVBoxLayout* layout = makePage(body);
    layout->setContentsMargins({});
    layout->addWidget(tableCard, 1);
    layout->addWidget(details_);
    return body;
}

void HistoryView::display(const std::vector<ListedRun>& runs) {
    table_->display(runs);
    showBody(runs.empty() ? Body::Empty : Body::Runs);
}

void HistoryView::showFailure(const QString& reason) {
    failureNotice_->setToolTip(plainToolTip(reason));
    showBody(Body::Failed);
}

void HistoryView::showBody(Body body) {
    bodies_->setCurrentIndex(static_cast<int>(body));
    for (QWidget* widget : QWidgetList{searchInput_, compareButton_, openButton_}) {
        widget->setVisible(body == Body::Runs);
    }
}

/// The table also reports its selection after each search, so this is where a search without a match is noticed.
void HistoryView::refreshSelection() {
    std::vector<ListedRun> selected = table_->selectedRuns();
    const bool canCompare = selected.size() > 1 && std::ssize(selected) <= maxSweepRuns;
    setDisabledReason(openButton_, selected.size() == 1 ? QString() : tr("Select one run to open."));
    setDisabledReason(compareButton_,
                      canCompare ? QString() : tr("Tick from 2 to %1 runs to compare them.").arg(maxSweepRuns));
    details_->display(std::move(selected));
    const bool hasRows = table_->model()->rowCount() > 0;
    table_->setVisible(hasRows);
    noMatchNotice_->setVisible(!hasRows);
}

void HistoryView::compareSelectedRuns() {
    std::vector<ListedRun> selected = table_->selectedRuns();
    std::ranges::stable_sort(selected, {}, &ListedRun::created);
    std::vector<RunDirectory> directories;
    std::ranges::transform(selected, std::back_inserter(directories), &ListedRun::directory);
    Q_EMIT comparisonRequested(directories);
}

void HistoryView::browseForRun() {
    const QString path = QFileDialog::getExistingDirectory(this, tr("Open a run"));
    if (!path.isEmpty()) {
        Q_EMIT chosen(path);
    }
}

} // namespace paceline
