#pragma once

#include "core/runs/series/run_data.h"
#include "core/support/number_text.h"

#include <QJsonObject>

namespace paceline {

/// The few statistics that lists and comparisons show of a run: where it stands, or how it ended.
struct RunFigures {
    RunStage stage = RunStage::Failed;
    qint64 step = 0;
    qint64 totalSteps = 0;
    Figure loss = {}; ///< The smoothed training loss.
    Figure validationLoss = {};
    Figure validationAccuracy = {};
    Figure samplesPerSecond = {}; ///< The mean over the whole run.
    Figure trainSeconds = {};
    /// The latest settings, for search and comparison by key. Each value in an `env` is replaced by a hash.
    QJsonObject settingsJson = {};
    std::optional<Message> remark = {}; ///< Why the run failed, or what it waits for.
    bool abandoned = false;             ///< The run isn't over, but it has no supervisor.

    /// How many incidents the run has had, not counting late ranks. It is 0 once the run is over.
    qsizetype incidentCount = 0;
    std::optional<Message> latestIncident = {}; ///< The newest of those incidents.

    /// All members but the incidents. Equal statistics give equal objects, even where they are NaN.
    [[nodiscard]] QJsonObject toJson() const;
};

/// Follows a run's journals, and keeps only what its RunFigures need.
class FigureReader {
public:
    explicit FigureReader(const RunDirectory& run, RunReader::Depth depth = RunReader::Depth::Everything)
        : reader_(run, depth), data_(run) {}

    /// Reads what is new in the journals, and returns the current statistics. Throws a Failure.
    RunFigures read();

private:
    void catchUp();

    RunReader reader_;
    RunData data_;
};

/// Reads `figures.json`, which caches the statistics of a run that is over. The cache is valid only while the
/// supervisor's journal has the size `journalBytes` that it was stored with. Otherwise the result is empty.
std::optional<RunFigures> storedFigures(const RunDirectory& run, qint64 journalBytes);
/// Writes `figures.json`. It does nothing if the file can't be written, or is from a newer release.
void storeFigures(const RunDirectory& run, qint64 journalBytes, const RunFigures& figures);

/// A Figure as JSON: a number, null, or one of the texts "NaN", "Infinity" and "-Infinity".
QJsonValue figureJson(Figure figure);

} // namespace paceline
