#pragma once

#include "core/recording/records.h"
#include "core/runs/state/script_row.h"

#include <QJsonObject>

#include <deque>

namespace paceline {

/// Makes a script's figures for the whole run out of what each rank's probe wrote. The probes never talk to each other,
/// so this is done on reading, and gives the same whenever it is read.
class ScriptSteps {
public:
    struct Merged {
        std::vector<PointBatch> batches;
        std::vector<QJsonObject> events;
    };

    explicit ScriptSteps(size_t ranks) : ranks_(ranks) {}

    /// Takes a rank's event. Returns the steps that all ranks have now either taken or ended before.
    Merged add(size_t rank, const QJsonObject& event);

private:
    using Row = ScriptRow;
    struct Rank {
        std::deque<Row> rows;
        std::optional<Row> rest; ///< What other optimisers did after its last step.
        bool ended = false;
    };
    using Points = std::map<std::pair<std::string, int>, std::vector<Point>>;

    [[nodiscard]] bool hasStep() const;
    void tellOfSave(qint64 step, Merged& merged) const;
    void mergeStep(Points& points, Merged& merged);
    void mergeRest(Points& points);
    void addOptimizerSteps(const std::vector<OptimizerStep>& steps, Points& points) const;
    void measureDivergence(const std::map<int, Row>& rows, Points& points, Merged& merged);

    std::vector<Rank> ranks_;
    std::map<qint64, QString> saves_; ///< By step, the hash of the weights when the script called torch.save.
    bool started_ = false;
    bool warned_ = false;
    qint64 step_ = 0;
    qint64 samples_ = 0;
    double seconds_ = 0;
    double end_ = 0;
    std::pair<qint64, double> unreported_; ///< Samples and seconds since the last throughput.
};

} // namespace paceline
