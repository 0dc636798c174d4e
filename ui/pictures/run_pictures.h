#pragma once

// A run's charts and timeline as pictures. Their size follows their pixels, not the run's length.

#include "ui/figures/charts.h"
#include "ui/pictures/picture.h"

namespace paceline {

/// For a picture that is saved by itself.
constexpr QSizeF savedChartSize{760, 340};

/// The chart over the view that it was made for.
Picture chartPicture(const Chart& chart, const ChartView& view, QSizeF size);

/// Some of a run's ranks between two times on its clock.
struct Timeline {
    /// Where not all ranks fit, `shown` is among those that do.
    Timeline(const RunData& run, std::pair<double, double> stretch, size_t mostRanks, std::optional<int> shown = {});

    struct Lane {
        int rank = 0;
        const SpanLane* spans = nullptr;
        double top = 0;
        double height = 0;
    };

    const RunData& data;
    double from;
    double to;
    std::vector<Lane> lanes; ///< Two for each rank: computing, then communication.
};

/// Spans narrower than `blockWidth` are folded into blocks that show their mix.
Picture timelinePicture(const Timeline& timeline, double width, double blockWidth);
/// For saving by itself.
Picture savedTimeline(const RunData& data, std::pair<double, double> stretch);

/// A bar for each of the first ranks, divided by what it spent its time on.
Picture breakdownPicture(const RunData& data, double width, size_t mostRanks);

} // namespace paceline
