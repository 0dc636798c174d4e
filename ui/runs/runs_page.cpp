#include "ui/runs/runs_page.h"

#include "ui/runs/comparison_view.h"
#include "ui/runs/history_view.h"
#include "ui/runs/sweep_form.h"

#include <QStackedWidget>

namespace paceline {

RunsPage::RunsPage(const Theme& theme, RunCatalog& catalog, const Launcher& launcher)
    : catalog_(catalog), chores_(launcher), views_(new QStackedWidget), history_(new HistoryView(theme, chores_)),
      comparison_(new ComparisonView(theme, chores_)), sweep_(new SweepForm(theme, chores_)),
      outcome_(new Banner("runsOutcome")) {
    views_->addWidget(history_);
    views_->addWidget(comparison_);
    views_->addWidget(sweep_);
    QVBoxLayout* layout = makePage(this);
    layout->addWidget(views_, 1);
    layout->addWidget(outcome_); // Below, so that no row moves from under the pointer.

    const auto toHistory = [this] { turnTo(history_); };
    connect(&catalog, &RunCatalog::changed, this, &RunsPage::takeListing);
    connect(&catalog, &RunCatalog::failed, history_, &HistoryView::showFailure);
    connect(history_, &HistoryView::chosen, this, &RunsPage::chosen);
    connect(history_, &HistoryView::configureRequested, this, &RunsPage::configureRequested);
    connect(history_, &HistoryView::refreshRequested, &catalog, &RunCatalog::refresh);
    connect(history_, &HistoryView::comparisonRequested, this, &RunsPage::compare);
    connect(history_, &HistoryView::sweepRequested, this, [this] { turnTo(sweep_); });
    connect(&history_->notes(), &NotesEditor::saved, &catalog, &RunCatalog::refresh);
    connect(&history_->notes(), &NotesEditor::saved, outcome_, &QWidget::hide);
    connect(&history_->notes(), &NotesEditor::failed, this, &RunsPage::showFailure);
    connect(comparison_, &ComparisonView::chosen, this, &RunsPage::chosen);
    connect(comparison_, &ComparisonView::closed, this, toHistory);
    connect(sweep_, &SweepForm::closed, this, toHistory);
    connect(sweep_, &SweepForm::configureRequested, this, &RunsPage::configureRequested);
    connectChores();
}

/// The views use the chores, so they go first.
RunsPage::~RunsPage() {
    delete views_;
}

void RunsPage::connectChores() {
    connect(&chores_, &RunChores::began, this, [this](const QString& sentence) { outcome_->say(sentence, {}); });
    connect(&chores_, &RunChores::ended, this, [this](const QString& failure) {
        showFailure(failure);
        catalog_.refresh();
    });
    connect(&chores_, &RunChores::cloned, this, &RunsPage::chosen);
    connect(&chores_, &RunChores::deleted, this, &RunsPage::deleted);
    connect(&chores_, &RunChores::swept, this, &RunsPage::compare);
}

void RunsPage::setSweepSource(const RunConfig& config) {
    sweep_->setSource(config);
}

void RunsPage::comparePolicies(const RunConfig& config) {
    chores_.sweep([config] { return Sweep::overPolicies(config); }, false);
}

void RunsPage::turnTo(QWidget* view) {
    if (view != comparison_) {
        comparison_->setRuns({}); // Its charts hold their runs in memory.
    }
    views_->setCurrentWidget(view);
    view->setFocus();
    refresh();
}

void RunsPage::compare(const std::vector<RunDirectory>& runs) {
    comparison_->setRuns(runs);
    turnTo(comparison_);
}

void RunsPage::takeListing() {
    // A waiter that keeps ending is left for the user to resume.
    std::vector<RunDirectory> oldestFirst;
    for (const ListedRun& run : catalog_.runs()) {
        if (run.abandoned && run.stage == Stage::Queued && revivals_[run.directory.path()]++ < 3) {
            oldestFirst.insert(oldestFirst.begin(), run.directory);
        }
    }
    if (!oldestFirst.empty()) {
        chores_.revive(oldestFirst);
    }
    refresh();
}

void RunsPage::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void RunsPage::refresh() {
    if (!isVisible() || !catalog_.isLoaded()) {
        return;
    }
    if (views_->currentWidget() == history_) {
        history_->display(catalog_.runs());
    } else if (views_->currentWidget() == comparison_) {
        comparison_->display(catalog_.runs());
    }
}

void RunsPage::showFailure(const QString& reason) {
    outcome_->say(reason, "danger", tr("Dismiss"), [this] { outcome_->hide(); });
}

} // namespace paceline
