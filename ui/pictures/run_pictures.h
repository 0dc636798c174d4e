#pragma once

// Lays out a run's charts and its timeline as Pictures. The number of shapes follows the size in pixels, not the run's
// length.

#include "ui/figures/chart_builder.h"
#include "ui/pictures/picture.h"

namespace paceline {

/// The size of a chart that is saved as a file of its own.
constexpr QSizeF savedChartSize{760, 340};

/// `view` must be the view that the chart was made for.
Picture chartPicture(const Chart& chart, const ChartView& view, QSizeF size);

/// The part of a run's timeline that a picture shows: some of the ranks, between two times on the run's clock.
struct Timeline {
    /// Takes the first `maxRanks` ranks. If `requiredRank` is not among them, it takes the place of the last.
    Timeline(const RunData& run, std::pair<double, double> interval, size_t maxRanks,
             std::optional<int> requiredRank = {});

    /// One row of spans, and where it lies in the picture.
    struct Lane {
        int rank = 0;
        const SpanLane* spans = nullptr;
        double top = 0;
        double height = 0;
    };

    [[nodiscard]] size_t rankCount() const { return lanes.size() / 2; }

    const RunData& data;
    double from;
    double to;
    std::vector<Lane> lanes; ///< Each rank has two: its computing, and then its communication.
};

/// Spans that are narrower than `blockWidth` pixels are folded into blocks, which show each kind's share of the time.
Picture timelinePicture(const Timeline& timeline, double width, double blockWidth);
/// The timeline with a title, at the size for a file of its own.
Picture savedTimeline(const RunData& data, std::pair<double, double> interval);

/// A stacked bar for each of the first `maxRanks` ranks, which shows what the rank spent its time on.
Picture breakdownPicture(const RunData& data, double width, size_t maxRanks);

} // namespace paceline
