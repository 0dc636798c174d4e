#pragma once

// Chooses the series that a chart shows, and gives each its label, colour and style.

#include "ui/figures/chart_kinds.h"
#include "ui/figures/derived_series.h"

namespace paceline {

/// One series that a chart shows. A line has one source for each attempt of its run.
struct ChartSource {
    const RunData* run = nullptr;
    int attempt = 0;
    const Series* series = nullptr;
    QString label = {};
    QString colour = "accent";
    ChartLine::Style style = ChartLine::Style::Solid;
    int rank = wholeRun;
    const DerivedSeries::Band* band = nullptr;   ///< Set if `series` is the median of this band.
    std::vector<const Series*> bandMembers = {}; ///< The series that `band` was computed from.
    int optimizer = 0; ///< If the run has several optimisers, the one whose loss this is, counting from 1.
};

/// The series for a chart. A single run gets a line for each rank or host, or a band if it has many. Several runs get a
/// line each. `selectedRank` keeps its own line beside a band.
std::vector<ChartSource> chartSources(const ChartSpec& spec, const std::vector<const RunData*>& runs,
                                      DerivedSeries& seriesCache, std::optional<int> selectedRank);

/// A short, distinct title for each of the runs that a chart overlays.
QStringList runTitles(const std::vector<const RunData*>& runs);

/// Whether the run's `divergence` metric compares the replicas' weights. Otherwise it compares their gradients.
bool divergenceIsOfWeights(const RunData& run);

/// Whether any rank of the run's last attempt is on a GPU.
bool hasGpuRank(const RunData& run);

} // namespace paceline
