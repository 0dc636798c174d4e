#pragma once

#include "ui/runs/run_operations.h"
#include "ui/shared/run_catalog.h"
#include "ui/theme/theme.h"

#include <QWidget>

class QStackedWidget;

namespace paceline {

class Banner;
class ComparisonView;
class HistoryView;
class SweepForm;

/// The Runs page. It shows one of three views: the list of all runs, a comparison of some, or the form for a sweep.
class RunsPage : public QWidget {
    Q_OBJECT

public:
    RunsPage(const Theme& theme, RunCatalog& catalog, const Launcher& launcher);
    ~RunsPage() override;

    /// Sets the run file that the sweep form varies. The call is cheap while the form is hidden.
    void setSweepSource(const RunConfig& config);
    /// Queues the run file once for each averaging policy, and then shows the comparison of those runs.
    void comparePolicies(const RunConfig& config);
    /// True while an operation on runs is under way. Nothing else can be queued meanwhile.
    [[nodiscard]] bool isBusy() const { return operations_.isBusy(); }

Q_SIGNALS:
    /// Asks the window to open `path`, which is a run's directory or a cloned run file.
    void chosen(const QString& path);
    void deleted(const QString& directory);
    void configureRequested();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void connectOperations();
    void showView(QWidget* view);
    void showComparison(const std::vector<RunDirectory>& runs);
    void restartLostSupervisors();
    void refresh();
    /// An empty reason hides the banner.
    void showFailure(const QString& reason);

    RunCatalog& catalog_;
    RunOperations operations_;
    QStackedWidget* views_;
    HistoryView* history_;
    ComparisonView* comparison_;
    SweepForm* sweepForm_;
    Banner* outcome_;
    QMap<QString, int> supervisorRestarts_; ///< How many were tried for each run, by its directory.
};

} // namespace paceline
