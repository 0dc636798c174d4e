#pragma once

#include "ui/plan/plan_timeline.h"
#include "ui/plan/stage_map.h"
#include "ui/shared/run_document.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/host_check.h"
#include "ui/widgets/table_view.h"

class QLabel;
class QPushButton;

namespace paceline {

/// The top of the Model parallel tab. It shows the run file's execution plan: which rank holds which layer, the
/// predicted timeline, and each rank's memory.
///
/// Dragging a layer or a stage boundary previews the plan that would result, and dropping it writes `layer_placement`.
/// The layers' costs are estimates until the Measure button has profiled them. Nothing else here contacts a host.
class PlanPanel : public QWidget {
    Q_OBJECT

public:
    PlanPanel(RunDocument& document, const Theme& theme);

    /// Shows the document's plan, and returns whether the panel is visible.
    bool refresh();

private:
    /// Plans with the measured layer times if they still apply, and otherwise with estimates. The result is null if the
    /// layers or the devices are known only on the hosts. Throws a Failure if the settings allow no plan.
    [[nodiscard]] std::shared_ptr<const PlannedRun> planFor(const RunConfig& config) const;
    void display(const std::shared_ptr<const PlannedRun>& run);
    void displayMemory(const PlannedRun& run);
    /// Updates the Measure button and the banner.
    void refreshStatus();
    /// Shows the plan's first warning. If it has none and could be a pipeline, the banner offers that.
    void showAdvice(const PlannedRun& run);
    void showError(const QString& reason);

    void startMeasuring();
    void applyMeasurement(const Preflight& result);
    void previewMove(const StageMap::Move& move);
    void applyPreviewedMove();

    RunDocument& document_;
    std::shared_ptr<const PlannedRun> documentPlan_; ///< It stays the same while a drag previews other plans.
    std::shared_ptr<const PlanBasis> measurement_;
    QJsonArray measuredSettings_; ///< The values of the settings that `measurement_` depends on.
    QString previewedText_;       ///< The run file as the current drag would leave it. It is empty if that is refused.
    QString activity_;            ///< What the running measurement is doing.
    QString error_;

    QLabel* title_;
    QLabel* prediction_;
    QLabel* note_;
    QPushButton* autoPlaceButton_;
    QPushButton* measureButton_;
    Banner* notice_;
    QWidget* planViews_; ///< It holds everything that is hidden while there is no plan.
    StageMap* stageMap_;
    PlanTimeline* timeline_;
    TableView* memoryTable_;
    HostCheck check_;
};

} // namespace paceline
