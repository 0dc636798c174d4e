#pragma once

#include "core/runs/series/load_history.h"
#include "core/runs/series/progress_axes.h"
#include "core/runs/series/series.h"
#include "core/runs/series/span_lane.h"
#include "core/runs/state/run_state.h"

namespace paceline {

/// A rank's timeline, with computing and communication apart.
struct RankLanes {
    SpanLane compute;
    SpanLane transfer;
};

/// All that is known of a run: the one store behind the window, the command line and reports.
class RunData {
public:
    /// By attempt.
    using Attempts = std::map<int, Series>;

    explicit RunData(RunDirectory directory) : directory_(std::move(directory)) {}
    /// Reads all that is there now. Throws a Failure.
    static RunData load(const RunDirectory& directory, RunReader::Depth depth = RunReader::Depth::Everything);

    void apply(const RunUpdate& update);
    /// Applies all that `reader` has to give.
    void catchUp(RunReader& reader);

    [[nodiscard]] const RunDirectory& directory() const { return directory_; }
    [[nodiscard]] const RunState& state() const { return state_; }
    [[nodiscard]] QJsonObject settings() const { return state_.request["settings"].toObject(); }

    [[nodiscard]] const ProgressAxes& course() const { return axes_; }
    [[nodiscard]] const LoadHistory& machines() const { return machines_; }

    /// The metrics of the whole run.
    [[nodiscard]] QStringList metrics() const;
    /// Those of single ranks as well.
    [[nodiscard]] QStringList allMetrics() const;
    [[nodiscard]] const Attempts& series(const QString& metric, int rank = wholeRun) const;
    /// The numbers of the optimisers that have a loss. Only a script has more than the first.
    [[nodiscard]] QList<int> optimizers() const;
    [[nodiscard]] const Attempts& loss(int optimizer) const;
    [[nodiscard]] const Attempts& smoothedLoss(int optimizer = 1) const;
    /// The step after which an attempt's work was done again by a later one, if it was.
    [[nodiscard]] std::optional<qint64> abandonedAfter(int attempt) const;
    /// The newest value that no later attempt has abandoned.
    [[nodiscard]] std::optional<double> latest(const Attempts& attempts) const;
    [[nodiscard]] const std::map<int, RankLanes>& lanes() const { return lanes_; }
    /// From the start of the first span to the end of the last.
    [[nodiscard]] std::pair<double, double> spanExtent() const { return spanExtent_.value_or(std::pair(0.0, 1.0)); }

    static constexpr double lossSmoothing = 0.9;

private:
    void addPoints(const RunUpdate::Part& part);
    void smoothLoss(int optimizer, int attempt, const Point& point);
    void mergeLatePoints();

    RunDirectory directory_;
    RunState state_;
    ProgressAxes axes_;
    LoadHistory machines_;
    std::map<std::pair<QString, int>, Attempts> series_;
    /// The whole run's figures are in the journal of whichever rank led at the time, so they may come late. Merging
    /// rebuilds a series, so they wait here, by attempt, until the reader has caught up.
    std::map<int, std::map<std::pair<QString, int>, std::vector<Point>>> late_;
    std::map<int, Attempts> smoothedLosses_;            ///< By optimiser.
    std::map<std::pair<int, int>, Smoother> smoothers_; ///< By optimiser and attempt.
    std::map<int, RankLanes> lanes_;
    std::optional<std::pair<double, double>> spanExtent_;
};

} // namespace paceline
