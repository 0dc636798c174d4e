#pragma once

#include "core/runs/series/run_data.h"
#include "ui/theme/theme.h"
#include "ui/timeline/time_scale.h"

#include <QCoreApplication>
#include <QPainter>

namespace paceline {

/// Where the timeline's parts lie.
struct TimelineLayout {
    static constexpr int labelWidth = 152;
    static constexpr int overviewHeight = 28;
    static constexpr int axisHeight = 18;
    static constexpr int tallestRow = 36;
    static constexpr int lowestRow = 18;
    /// Spans narrower than this are folded into blocks.
    static constexpr double finestPixels = 3;

    QSize size;
    int rowHeight = tallestRow;
    int scrolled = 0;

    [[nodiscard]] int computeHeight() const { return rowHeight * 5 / 9; }
    [[nodiscard]] int transferHeight() const { return rowHeight / 5; }
    [[nodiscard]] QRect rows() const {
        return {0, overviewHeight, size.width(), size.height() - overviewHeight - axisHeight};
    }
    [[nodiscard]] int topOf(int rank) const { return overviewHeight + 4 + rank * rowHeight - scrolled; }
};

/// One painting of the timeline.
class TimelinePainter {
    Q_DECLARE_TR_FUNCTIONS(paceline::TimelinePainter)

public:
    TimelinePainter(QPainter& painter, const Theme& theme, const RunData& data, const TimelineLayout& layout,
                    const TimeScale& shown)
        : painter_(painter), theme_(theme), data_(data), layout_(layout), shown_(shown) {}

    /// Returns how many blocks it drew. `scratch` is kept between paintings.
    int paintRanks(QImage& scratch);
    void paintAxis();
    /// A bar for the time that a step took at each moment of the run, and a tint over the part that is shown.
    void paintOverview(const TimeScale& whole);
    void paintSelection(double from, double to);

private:
    void paintLabel(int rank);
    void paintTag(const SpanLane::Block& block, int rank);

    QPainter& painter_;
    const Theme& theme_;
    const RunData& data_;
    TimelineLayout layout_;
    TimeScale shown_;
};

} // namespace paceline
