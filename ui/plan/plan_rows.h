#pragma once

#include "core/runfile/validation/planning.h"
#include "ui/theme/theme.h"

#include <QWidget>

namespace paceline {

/// The base of StageMap and PlanTimeline, which both draw a model-parallel plan with one labelled row for each rank of
/// the first replica. A "member" is a rank's index within its replica, and so also the index of its row.
class PlanRows : public QWidget {
    Q_OBJECT

public:
    /// If `run` is null, the widget draws nothing, and takes no room.
    void display(std::shared_ptr<const PlannedRun> run);

protected:
    /// The margins are the room above and below the rows, in pixels.
    PlanRows(const Theme& theme, int topMargin, int bottomMargin);

    [[nodiscard]] const Theme& theme() const { return theme_; }
    /// It is null while there is no plan, and the functions below must not be called then.
    [[nodiscard]] const PlannedRun* run() const { return run_.get(); }
    [[nodiscard]] int memberCount() const { return run_->plan.spec.ranksPerReplica(); }
    /// The width of the ranks' labels at the left. They get at most a third of the widget.
    [[nodiscard]] int labelWidth() const { return std::min(widestLabel_, width() / 3); }
    /// The rows shrink if there are many.
    [[nodiscard]] double rowHeight() const;
    [[nodiscard]] double rowTop(int member) const { return topMargin_ + member * rowHeight(); }
    [[nodiscard]] int nearestMember(double y) const;
    /// A rank that is likely to run out of memory gets the warning colour.
    void paintLabels(QPainter& painter) const;

private:
    const Theme& theme_;
    int topMargin_;
    int bottomMargin_;
    int widestLabel_ = 0; ///< This includes the label's coloured dot and its margin.
    std::shared_ptr<const PlannedRun> run_;
};

} // namespace paceline
