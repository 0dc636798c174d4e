// The rule `data` looks for a run that is slow because its batches aren't ready in time.
//
// The evidence is the timeline's data spans, in which a rank waits for its next batch. The rule applies if they take at
// least 30% of the ranks' time, on average. With `ddp.timeline` off there are no spans, and the rule finds nothing.

#include "core/diagnosis/remedies.h"
#include "core/diagnosis/rules.h"
#include "core/diagnosis/timeline_place.h"

#include <algorithm>
#include <numeric>

namespace paceline {

std::optional<Diagnosis> findDataBottleneck(const RunData& data, const MeasuredInterval& interval) {
    constexpr double minMeanLoading = 0.3;
    std::vector<double> loading(interval.ranks.size());
    std::ranges::transform(interval.ranks, loading.begin(), &RankTiming::loading);
    const double meanLoading =
        std::accumulate(loading.begin(), loading.end(), 0.0) / static_cast<double>(loading.size());
    if (meanLoading < minMeanLoading) {
        return std::nullopt;
    }
    const RankTiming& worst = *std::ranges::max_element(interval.ranks, {}, &RankTiming::loading);
    const bool affectsMostRanks = quantileOf(loading).value_or(0) >= minMeanLoading / 2;

    Diagnosis diagnosis{.kind = "data", .attempt = data.state().attempt};
    if (affectsMostRanks) {
        diagnosis.cause = "all_ranks";
        diagnosis.finding = message("data", "The run is bound by data loading, which takes %1 of the ranks' time.")
                                .arg(percentText(meanLoading));
    } else {
        diagnosis.cause = "one_rank";
        diagnosis.rank = worst.state->rank;
        diagnosis.finding =
            message("data", "Rank %1 on %2 spends %3 of its time loading data. The mean over all ranks is %4.")
                .arg(worst.state->rank)
                .arg(worst.state->host)
                .arg(percentText(worst.loading))
                .arg(percentText(meanLoading));
    }
    proposeFasterLoading(diagnosis, data, worst);
    placeAtTypicalPoint(diagnosis, data, interval.points(data, "samples_per_second"));
    return diagnosis;
}

} // namespace paceline
