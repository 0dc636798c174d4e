#pragma once

#include "ui/runs/run_chores.h"
#include "ui/shared/run_catalog.h"
#include "ui/theme/theme.h"

#include <QWidget>

class QStackedWidget;

namespace paceline {

class Banner;
class ComparisonView;
class HistoryView;
class SweepForm;

/// Turns between the history, a comparison and the sweep form.
class RunsPage : public QWidget {
    Q_OBJECT

public:
    RunsPage(const Theme& theme, RunCatalog& catalog, const Launcher& launcher);
    ~RunsPage() override;

    /// The run file that the sweep form varies. Cheap while the form is hidden.
    void setSweepSource(const RunConfig& config);
    /// Queues it under sync, cadence and async, and turns to the comparison of the three.
    void comparePolicies(const RunConfig& config);
    /// While it is, nothing else can be queued.
    [[nodiscard]] bool isBusy() const { return chores_.isBusy(); }

Q_SIGNALS:
    /// A run's directory, or a new run file.
    void chosen(const QString& path);
    void deleted(const QString& directory);
    void configureRequested();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void connectChores();
    void turnTo(QWidget* view);
    void compare(const std::vector<RunDirectory>& runs);
    void takeListing();
    void refresh();
    void showFailure(const QString& reason);

    RunCatalog& catalog_;
    RunChores chores_;
    QStackedWidget* views_;
    HistoryView* history_;
    ComparisonView* comparison_;
    SweepForm* sweep_;
    Banner* outcome_;
    QMap<QString, int> revivals_;
};

} // namespace paceline
