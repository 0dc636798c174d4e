#include "ui/runs/runs_page.h"

#include "ui/runs/comparison_view.h"
#include "ui/runs/history_view.h"
#include "ui/runs/sweep_form.h"

#include <QStackedWidget>

namespace paceline {

RunsPage::RunsPage(const Theme& theme, RunCatalog& catalog, const Launcher& launcher)
    : catalog_(catalog), operations_(launcher), views_(new QStackedWidget),
      history_(new HistoryView(theme, operations_)), comparison_(new ComparisonView(theme, operations_)),
      sweepForm_(new SweepForm(theme, operations_)), outcome_(new Banner("runsOutcome")) {
    views_->addWidget(history_);
    views_->addWidget(comparison_);
    views_->addWidget(sweepForm_);
    QVBoxLayout* layout = makePage(this);
    layout->addWidget(views_, 1);
    // The banner is at the bottom, so that no row moves away from under the mouse pointer when it appears.
    layout->addWidget(outcome_);

    const auto showHistory = [this] { showView(history_); };
    connect(&catalog, &RunCatalog::changed, this, [this] {
        restartLostSupervisors();
        refresh();
    });
    connect(&catalog, &RunCatalog::failed, history_, &HistoryView::showFailure);
    connect(history_, &HistoryView::chosen, this, &RunsPage::chosen);
    connect(history_, &HistoryView::configureRequested, this, &RunsPage::configureRequested);
    connect(history_, &HistoryView::refreshRequested, &catalog, &RunCatalog::refresh);
    connect(history_, &HistoryView::comparisonRequested, this, &RunsPage::showComparison);
    connect(history_, &HistoryView::sweepRequested, this, [this] { showView(sweepForm_); });
    connect(&history_->notesEditor(), &NotesEditor::saved, &catalog, &RunCatalog::refresh);
    connect(&history_->notesEditor(), &NotesEditor::saved, outcome_, &QWidget::hide);
    connect(&history_->notesEditor(), &NotesEditor::failed, this, &RunsPage::showFailure);
    connect(comparison_, &ComparisonView::chosen, this, &RunsPage::chosen);
    connect(comparison_, &ComparisonView::closed, this, showHistory);
    connect(sweepForm_, &SweepForm::closed, this, showHistory);
    connect(sweepForm_, &SweepForm::configureRequested, this, &RunsPage::configureRequested);
    connectOperations();
}

/// The views refer to `operations_`, so they must be deleted before it. Qt would delete them afterwards.
RunsPage::~RunsPage() {
    delete views_;
}

void RunsPage::connectOperations() {
    connect(&operations_, &RunOperations::began, this,
            [this](const QString& activity) { outcome_->showMessage(activity, {}); });
    connect(&operations_, &RunOperations::ended, this, [this](const QString& failure) {
        showFailure(failure);
        catalog_.refresh();
    });
    connect(&operations_, &RunOperations::cloned, this, &RunsPage::chosen);
    connect(&operations_, &RunOperations::deleted, this, &RunsPage::deleted);
    connect(&operations_, &RunOperations::sweepQueued, this, &RunsPage::showComparison);
}

void RunsPage::setSweepSource(const RunConfig& config) {
    sweepForm_->setSource(config);
}

void RunsPage::comparePolicies(const RunConfig& config) {
    operations_.startSweep([config] { return Sweep::overPolicies(config); }, /*installPackages=*/false);
}

void RunsPage::showView(QWidget* view) {
    if (view != comparison_) {
        comparison_->setRuns({}); // This frees the runs' data, which the charts hold in memory.
    }
    views_->setCurrentWidget(view);
    view->setFocus();
    refresh();
}

void RunsPage::showComparison(const std::vector<RunDirectory>& runs) {
    comparison_->setRuns(runs);
    showView(comparison_);
}

/// A queued run starts only if it has a supervisor, so one that has lost its own gets a new one. If its supervisors
/// keep ending, the run is left for the user to resume.
void RunsPage::restartLostSupervisors() {
    constexpr int maxRestarts = 3;
    std::vector<RunDirectory> oldestFirst;
    for (const ListedRun& run : catalog_.runs()) {
        if (!run.abandoned || run.stage != RunStage::Queued) {
            continue;
        }
        int& restarts = supervisorRestarts_[run.directory.path()];
        if (restarts < maxRestarts) {
            ++restarts;
            oldestFirst.insert(oldestFirst.begin(), run.directory);
        }
    }
    if (!oldestFirst.empty()) {
        operations_.restartSupervisors(oldestFirst);
    }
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
    outcome_->showMessage(reason, "danger", tr("Dismiss"), [this] { outcome_->hide(); });
}

} // namespace paceline
