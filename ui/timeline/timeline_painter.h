#pragma once

#include "core/runs/series/run_data.h"
#include "ui/theme/theme.h"
#include "ui/timeline/time_scale.h"

#include <QCoreApplication>
#include <QPainter>

namespace paceline {

/// The timeline's geometry, in logical pixels.
///
/// From top to bottom it has the overview strip, a row for each rank, and the time axis. A rank's row has its label on
/// the left, and two lanes: one for computing, and below it a thinner one for communication.
struct TimelineLayout {
    static constexpr int labelWidth = 152;
    static constexpr int overviewHeight = 28;
    static constexpr int axisHeight = 18;
    static constexpr int maxRowHeight = 36;
    static constexpr int minRowHeight = 18;
    /// Neighbouring spans that together are narrower than this are folded into one block.
    static constexpr double foldPixels = 3;

    QSize size;
    int rowHeight = maxRowHeight;
    int scrollOffset = 0;

    [[nodiscard]] int computeLaneHeight() const { return rowHeight * 5 / 9; }
    [[nodiscard]] int transferLaneHeight() const { return rowHeight / 5; }
    /// The area between the overview strip and the axis.
    [[nodiscard]] QRect rowsArea() const {
        return {0, overviewHeight, size.width(), size.height() - overviewHeight - axisHeight};
    }
    /// The top of a rank's row, which is also the top of its compute lane.
    [[nodiscard]] int rowTop(int rank) const { return overviewHeight + 4 + rank * rowHeight - scrollOffset; }
    [[nodiscard]] int transferLaneTop(int rank) const { return rowTop(rank) + computeLaneHeight() + 1; }
};

/// Paints one frame of the timeline. The run must have spans.
///
/// The cost follows the number of pixels, not the run's length. SpanLane finds the visible spans by binary search, and
/// folds those under 3 px into blocks with its prefix sums. fillLane() writes the blocks straight into an image.
class TimelinePainter {
    Q_DECLARE_TR_FUNCTIONS(paceline::TimelinePainter)

public:
    /// `shown` is the interval that the ranks' rows show.
    TimelinePainter(QPainter& painter, const Theme& theme, const RunData& data, const TimelineLayout& layout,
                    const TimeScale& shown)
        : painter_(painter), theme_(theme), data_(data), layout_(layout), shown_(shown) {}

    /// Paints the ranks' rows, and returns the number of blocks in them. The caller keeps `scratch` between frames, so
    /// that the image isn't allocated each time.
    int paintRanks(QImage& scratch);
    void paintAxis();
    /// Paints the strip that shows the whole run: bars for the time per step, and a tint over the shown interval.
    void paintOverview(const TimeScale& wholeRun);
    /// Frames the selected interval, and dims what lies outside it.
    void paintSelection(double from, double to);

private:
    void clearScratch(QImage& scratch) const;
    void paintLabel(int rank);
    /// Paints what a span's tag says: an arrow to the rank that a transfer reaches, or else a micro-batch's number.
    void paintTag(const SpanLane::Block& block, int rank);
    void paintTransferArrow(double x, int rank, int peer);
    void paintStepTimeBars(const TimeScale& wholeRun, int stripHeight);

    QPainter& painter_;
    const Theme& theme_;
    const RunData& data_;
    TimelineLayout layout_;
    TimeScale shown_;
};

} // namespace paceline
