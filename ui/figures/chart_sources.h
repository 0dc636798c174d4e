#pragma once

#include "ui/figures/chart_kinds.h"
#include "ui/figures/derived_series.h"

namespace paceline {

/// One attempt's part of one line of a chart.
struct ChartSource {
    const RunData* run = nullptr;
    int attempt = 0;
    const Series* series = nullptr;
    QString label = {};
    QString colour = "accent";
    ChartLine::Style style = ChartLine::Style::Solid;
    int rank = wholeRun;
    const DerivedSeries::Band* band = nullptr; ///< If this is a median: around it,
    std::vector<const Series*> members = {};   ///< and what it is of.
    int optimizer = 0;                         ///< Set if this is the loss of one of several.
};

/// For runs that are laid over each other.
QStringList titlesOf(const std::vector<const RunData*>& runs);

/// Whether its divergence is that of weights. Otherwise it is that of gradients.
bool divergesByWeights(const RunData& run);

/// Whether a chart shows that mark of its run's. On any but the loss, a cross would speak of the chart's own values.
inline bool belongsOn(ChartKind kind, const ChartMark& mark) {
    return mark.kind != ChartMark::Kind::NotFinite || kind == ChartKind::Loss;
}

/// The series that a chart shows: of one run by rank or host, or of several, a colour each. `kept` is a rank that
/// keeps its line among many.
std::vector<ChartSource> sourcesOf(const ChartSpec& spec, const std::vector<const RunData*>& runs,
                                   DerivedSeries& derived, std::optional<int> kept);

} // namespace paceline
