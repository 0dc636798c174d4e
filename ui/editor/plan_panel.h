#pragma once

#include "ui/plan/plan_timeline.h"
#include "ui/plan/stage_map.h"
#include "ui/shared/run_document.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/host_check.h"
#include "ui/widgets/table_view.h"

namespace paceline {

/// The head of the Model parallel tab: the document's plan, to look at and to drag. Only Measure contacts hosts.
class PlanPanel : public QWidget {
    Q_OBJECT

public:
    PlanPanel(RunDocument& document, const Theme& theme);

    /// Returns whether it is shown.
    bool refresh();

private:
    /// Null if only the hosts can tell. Throws a Failure.
    [[nodiscard]] std::shared_ptr<const PlannedRun> planOf(const RunConfig& config) const;
    void display(const std::shared_ptr<const PlannedRun>& run);
    void explain();
    void measure();
    void takeMeasurement(const Preflight& result);
    void tryMove(const StageMap::Move& move);
    void dropMove();

    RunDocument& document_;
    std::shared_ptr<const PlannedRun> run_; ///< The document's, whatever is being tried.
    std::shared_ptr<const PlanBasis> basis_;
    QJsonArray measuredFor_; ///< The settings on which the measurement depends.
    QString triedText_;
    QString activity_;
    QString error_;

    QLabel* setUp_;
    QLabel* prediction_;
    QLabel* note_;
    QPushButton* automatic_;
    QPushButton* measure_;
    Banner* notice_;
    QWidget* pictures_;
    StageMap* map_;
    PlanTimeline* timeline_;
    TableView* memory_;
    HostCheck check_;
};

} // namespace paceline
