#pragma once

// Finds the marks for a chart: checkpoints, changes of settings, lost ranks, and values that were not finite.

#include "ui/figures/chart_sources.h"
#include "ui/figures/chart_view.h"

namespace paceline {

enum class MarkDetail : uint8_t {
    Thinned,  ///< Of each kind, one mark for every few columns, without its text.
    WithText, ///< Every mark, with its text.
};

/// Marks for the run's events that lie in the view. They are ordered by kind.
std::vector<ChartMark> eventMarks(const RunData& run, const ChartView& view, MarkDetail detail);

/// Whether a chart shows that mark from eventMarks(). The run's NotFinite marks go only on the loss chart. On any other
/// chart they would seem to say that its own values were not finite.
inline bool showsEventMark(ChartKind kind, const ChartMark& mark) {
    return mark.kind != ChartMark::Kind::NotFinite || kind == ChartKind::Loss;
}

/// Adds a mark where the source, or a member of its band, has a NaN or an infinity. Each series gets at most one mark
/// for every few columns.
void addNotFiniteMarks(std::vector<ChartMark>& marks, const ChartSource& source, const AttemptScale& scale,
                       const ChartView& view);

} // namespace paceline
