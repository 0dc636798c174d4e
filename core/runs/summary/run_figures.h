#pragma once

#include "core/runs/series/run_data.h"
#include "core/support/number_text.h"

namespace paceline {

/// Where a run stands, or how it ended: what lists and comparisons show.
struct RunFigures {
    Stage stage = Stage::Failed;
    qint64 step = 0;
    qint64 totalSteps = 0;
    Figure loss = {}; ///< Smoothed.
    Figure validationLoss = {};
    Figure validationAccuracy = {};
    Figure samplesPerSecond = {}; ///< Over the whole run.
    Figure trainSeconds = {};
    QJsonObject settings = {}; ///< The last ones, with a hash in place of each value in an `env`.
    QJsonObject remark = {};   ///< A stored Message: why it failed, or what it waits for.
    bool abandoned = false;    ///< It isn't over, and has no supervisor.

    /// Of a run that isn't over: how many incidents it has had, a rank's being late aside, and the newest as a Message.
    qsizetype troubles = 0;
    QJsonObject trouble = {};

    /// Equal figures give equal objects, NaN included.
    [[nodiscard]] QJsonObject toJson() const;
};

/// Follows a run's journals, and keeps only what its figures need.
class FigureReader {
public:
    explicit FigureReader(const RunDirectory& run, RunReader::Depth depth = RunReader::Depth::Everything)
        : reader_(run, depth), data_(run) {}

    /// Reads what is new. Throws a Failure.
    RunFigures read();

private:
    RunReader reader_;
    RunData data_;
};

/// The figures of a run that is over are kept in its directory. They hold while its supervisor's journal has that size.
std::optional<RunFigures> storedFigures(const RunDirectory& run, qint64 journalBytes);
/// Does nothing where it can't write, or where a newer release has.
void storeFigures(const RunDirectory& run, qint64 journalBytes, const RunFigures& figures);

/// A number, null, or one of "NaN", "Infinity" and "-Infinity".
QJsonValue figureJson(Figure figure);

} // namespace paceline
