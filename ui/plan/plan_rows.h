#pragma once

#include "core/runfile/validation/planning.h"
#include "ui/theme/theme.h"

#include <QWidget>

namespace paceline {

/// A picture of a plan with a row for each rank of the first replica.
class PlanRows : public QWidget {
    Q_OBJECT

public:
    void display(std::shared_ptr<const PlannedRun> run);

protected:
    /// `top` and `bottom` are the margins around the rows.
    PlanRows(const Theme& theme, int top, int bottom);

    [[nodiscard]] const Theme& theme() const { return theme_; }
    [[nodiscard]] const PlannedRun* run() const { return run_.get(); }
    /// What the ranks' labels need, up to a third of the width.
    [[nodiscard]] int labelWidth() const { return std::min(widestLabel_, width() / 3); }
    /// Rows get lower where there are many.
    [[nodiscard]] double rowHeight() const;
    [[nodiscard]] double topOf(int member) const { return top_ + member * rowHeight(); }
    /// The nearest.
    [[nodiscard]] int memberAt(double y) const;
    void paintLabels(QPainter& painter) const;

private:
    const Theme& theme_;
    int top_;
    int bottom_;
    int widestLabel_ = 0; ///< With its dot and margin.
    std::shared_ptr<const PlannedRun> run_;
};

} // namespace paceline
