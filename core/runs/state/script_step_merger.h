#pragma once

#include "core/contract/rank_events.h"
#include "core/recording/records.h"
#include "core/runs/state/script_row.h"

#include <deque>
#include <map>

namespace paceline {

/// Computes a script's metrics for the whole run from the steps that each rank's probe has recorded.
///
/// The probes never talk to each other, so their steps are merged when the journals are read. Each rank's steps wait in
/// a queue until every rank has reported the same step or has ended. The result is therefore the same whenever, and in
/// whatever order, the journals are read.
class ScriptStepMerger {
public:
    /// Points and events for the whole run, like those that the engine's leading rank writes.
    struct Merged {
        std::vector<PointBatch> batches;
        std::vector<RankEvent> events;
    };

    explicit ScriptStepMerger(size_t rankCount) : queues_(rankCount) {}

    /// Adds any event of a rank's journal. Returns the steps that are complete with it.
    Merged add(size_t rank, const RankEvent& event);

private:
    /// What one rank has reported, and has not been merged yet.
    struct RankQueue {
        std::deque<ScriptRow> rows;
        std::optional<ScriptRow> trailingRow; ///< What other optimisers did after the rank's last step.
        bool ended = false;
    };
    using RowsByRank = std::map<int, ScriptRow>;
    using PointsByMetricAndRank = std::map<std::pair<std::string, int>, std::vector<Point>>;

    void setStart(const ReadyEvent& event);
    void enqueue(size_t rank, const ScriptStepsEvent& event);
    [[nodiscard]] bool hasCompleteStep() const;
    RowsByRank popStep();

    void mergeStep(PointsByMetricAndRank& points, Merged& merged);
    void mergeTrailingRows(PointsByMetricAndRank& points);
    void addThroughput(PointsByMetricAndRank& points);
    void addLossesAndLearningRates(const std::vector<OptimizerStep>& steps, PointsByMetricAndRank& points) const;
    void addDivergence(const RowsByRank& rows, PointsByMetricAndRank& points, Merged& merged);
    /// If the script saved at `step`, this adds an event that says how far the whole run had come.
    void addSaveEvent(qint64 step, Merged& merged) const;

    std::vector<RankQueue> queues_;
    std::map<qint64, QString> savedWeights_; ///< By step, the hash of the weights when the script called torch.save.
    bool hasStart_ = false;
    bool hasWarnedOfDivergence_ = false;

    // How far the whole run has come.
    qint64 step_ = 0;
    qint64 samples_ = 0;
    double trainSeconds_ = 0;
    double stepEndSeconds_ = 0; ///< When the last merged step ended, on the run's clock.

    // The training since the last point of throughput.
    qint64 intervalSamples_ = 0;
    double intervalSeconds_ = 0;
};

} // namespace paceline
