#pragma once

#include "core/runs/series/load_history.h"
#include "core/runs/series/media_index.h"
#include "core/runs/series/progress_axes.h"
#include "core/runs/series/series.h"
#include "core/runs/series/span_lane.h"
#include "core/runs/state/run_state.h"

namespace paceline {

/// A rank's timeline. Transfers have a lane of their own, because they can overlap with computing.
struct RankLanes {
    SpanLane compute;
    SpanLane transfer;
};

/// All that is known of a run: its state, the series of its metrics, and its ranks' timelines. The window, the command
/// line and reports all read from this one store.
class RunData {
public:
    /// One metric's series, by attempt.
    using Attempts = std::map<int, Series>;

    /// The decay of the exponential moving average in smoothedLoss().
    static constexpr double lossSmoothing = 0.9;

    explicit RunData(RunDirectory directory) : directory_(std::move(directory)) {}
    /// Reads all that the run's journals hold so far. Throws a Failure.
    static RunData load(const RunDirectory& directory, RunReader::Depth depth = RunReader::Depth::Everything);

    void apply(const RunUpdate& update);
    /// Applies everything that `reader` has not read yet.
    void catchUp(RunReader& reader);

    [[nodiscard]] const RunDirectory& directory() const { return directory_; }
    [[nodiscard]] const RunState& state() const { return state_; }
    [[nodiscard]] const Settings& settings() const { return state_.settings(); }
    [[nodiscard]] const ProgressAxes& progressAxes() const { return progressAxes_; }
    [[nodiscard]] const LoadHistory& loadHistory() const { return loadHistory_; }

    /// The names of the metrics of the whole run.
    [[nodiscard]] QStringList metrics() const;
    /// The names of the metrics of the whole run and of single ranks.
    [[nodiscard]] QStringList allMetrics() const;
    /// The map is empty if there is no such metric.
    [[nodiscard]] const Attempts& series(const QString& metric, int rank = wholeRun) const;
    /// The numbers of the optimisers that have a loss, counting from 1. Only a script can have several.
    [[nodiscard]] QList<int> optimizers() const;
    [[nodiscard]] const Attempts& loss(int optimizer) const;
    [[nodiscard]] const Attempts& smoothedLoss(int optimizer = 1) const;
    /// The earliest step from which a later attempt resumed. What `attempt` trained after that step was thrown away.
    /// The result is empty if no later attempt has trained.
    [[nodiscard]] std::optional<qint64> abandonedAfter(int attempt) const;
    /// A metric's newest value, leaving out the steps that were thrown away.
    [[nodiscard]] std::optional<double> latest(const Attempts& attempts) const;

    /// Where the logged texts and images are, leaving out the steps that were thrown away. No series is empty.
    [[nodiscard]] std::vector<MediaSeries> media() const;
    /// It grows with each text or image that is read.
    [[nodiscard]] size_t mediaRevision() const { return mediaIndex_.revision(); }

    /// The timelines, by rank.
    [[nodiscard]] const std::map<int, RankLanes>& lanes() const { return lanes_; }
    /// The times at which the first span starts and the last span ends. Without spans, they are 0 and 1.
    [[nodiscard]] std::pair<double, double> spanExtent() const { return spanExtent_.value_or(std::pair(0.0, 1.0)); }

private:
    using MetricAndRank = std::pair<QString, int>;

    void addSpans(const JournalUpdate& journal);
    void addPoints(const JournalUpdate& journal);
    void smoothLoss(int optimizer, int attempt, const Point& point);
    void mergeLatePoints();

    RunDirectory directory_;
    RunState state_;
    ProgressAxes progressAxes_;
    LoadHistory loadHistory_;
    MediaIndex mediaIndex_;
    std::map<MetricAndRank, Attempts> series_;
    /// The whole run's points are in the journal of whichever rank led at the time, so they may be read out of order.
    /// Merging them rebuilds a series, so they wait here, by attempt, until the reader has caught up.
    std::map<int, std::map<MetricAndRank, std::vector<Point>>> latePoints_;
    std::map<int, Attempts> smoothedLosses_;            ///< By optimiser.
    std::map<std::pair<int, int>, Smoother> smoothers_; ///< By optimiser and attempt.
    std::map<int, RankLanes> lanes_;
    std::optional<std::pair<double, double>> spanExtent_;
};

} // namespace paceline
