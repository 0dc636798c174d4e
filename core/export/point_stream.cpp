#include "core/export/point_stream.h"

#include "core/runs/state/run_reader.h"
#include "core/support/files.h"

#include <algorithm>
#include <deque>

namespace paceline {
namespace {

/// The receiver may change the batch.
using PointBatchSink = std::function<void(PointBatch&)>;

JournalTail openRankJournal(const RunDirectory& run, const AttemptOutline& attempt, int rank) {
    return JournalTail(toPath(run.rankFile(attempt.number, rank, "journal")));
}

/// The step from which a rank began to train. The result is empty if the rank never got that far.
std::optional<qint64> readFirstStep(JournalTail journal) {
    for (Records records = journal.read(); !records.empty(); records = journal.read()) {
        for (const std::string& text : records.events) {
            const RankEvent event = parseRankEvent(text);
            if (const auto* ready = event.as<ReadyEvent>()) {
                return ready->step;
            }
        }
    }
    return std::nullopt;
}

/// A rank that joined on the way began later than the attempt, so the earliest of the ranks' first steps counts. An
/// attempt that never trained gets the largest possible step.
qint64 firstStepOfAttempt(const RunDirectory& run, const AttemptOutline& attempt) {
    qint64 earliest = std::numeric_limits<qint64>::max();
    for (int rank = 0; rank < std::ssize(attempt.ranks); ++rank) {
        if (const std::optional<qint64> step = readFirstStep(openRankJournal(run, attempt, rank))) {
            earliest = std::min(earliest, *step);
        }
    }
    return earliest;
}

/// The journal of one of the engine's ranks, with the whole run's points that have been read from it but not passed on.
struct EngineJournalCursor {
    JournalTail journal;
    std::deque<PointBatch> wholeRunBatches = {};

    [[nodiscard]] int64_t nextStep() const { return wholeRunBatches.front().points.front().step; }

    /// Reads on until points of the whole run are waiting, and returns false if the journal ends first. The rank's own
    /// points are passed on as they are read.
    bool advance(const ExportRequest& request, const PointBatchSink& sink) {
        while (wholeRunBatches.empty()) {
            request.throwIfCancelled();
            Records records = journal.read();
            if (records.empty()) {
                return false;
            }
            for (PointBatch& batch : records.batches) {
                if (batch.rank != wholeRun) {
                    sink(batch);
                } else if (!batch.points.empty()) {
                    wholeRunBatches.push_back(std::move(batch));
                }
            }
        }
        return true;
    }
};

/// The whole run's points are in the journal of whichever rank led at the time. So the journals are merged by step.
void streamEnginePoints(const ExportRequest& request, const AttemptOutline& attempt, const PointBatchSink& sink) {
    std::deque<EngineJournalCursor> leaders;
    for (int rank = 0; rank < std::ssize(attempt.ranks); ++rank) {
        EngineJournalCursor cursor{.journal = openRankJournal(request.run, attempt, rank)};
        if (cursor.advance(request, sink)) {
            leaders.push_back(std::move(cursor));
        }
    }
    while (!leaders.empty()) {
        const auto earliest = std::ranges::min_element(leaders, {}, &EngineJournalCursor::nextStep);
        sink(earliest->wholeRunBatches.front());
        earliest->wholeRunBatches.pop_front();
        if (!earliest->advance(request, sink)) {
            leaders.erase(earliest);
        }
    }
}

/// The journal of one of a script's ranks, with the number of steps that have been read from it.
struct ScriptJournalCursor {
    JournalTail journal;
    int rank = 0;
    qsizetype stepsRead = 0;
};

/// A script's points for the whole run are computed from all ranks' steps, which wait in memory until every rank's has
/// been read. To keep that queue short, the journal that is furthest behind is always read next.
void streamScriptPoints(const ExportRequest& request, const AttemptOutline& attempt, const PointBatchSink& sink) {
    std::deque<ScriptJournalCursor> cursors;
    for (int rank = 0; rank < std::ssize(attempt.ranks); ++rank) {
        cursors.push_back({.journal = openRankJournal(request.run, attempt, rank), .rank = rank});
    }
    ScriptStepMerger merger(cursors.size());
    while (!cursors.empty()) {
        request.throwIfCancelled();
        const auto cursor = std::ranges::min_element(cursors, {}, &ScriptJournalCursor::stepsRead);
        Records records = cursor->journal.read();
        if (records.empty()) {
            cursors.erase(cursor);
            continue;
        }
        for (PointBatch& batch : records.batches) {
            sink(batch);
        }
        for (const std::string& text : records.events) {
            const RankEvent event = parseRankEvent(text);
            if (const auto* steps = event.as<ScriptStepsEvent>()) {
                cursor->stepsRead += steps->rows.size();
            }
            ScriptStepMerger::Merged merged = merger.add(static_cast<size_t>(cursor->rank), event);
            for (PointBatch& batch : merged.batches) {
                sink(batch);
            }
        }
    }
}

void addToOutlines(std::vector<AttemptOutline>& attempts, const SupervisorEvent& event) {
    if (const auto* attempt = event.as<AttemptEvent>()) {
        const bool usesEngine = attempt->settings.workloadTraits().usesEngine;
        attempts.push_back({.number = attempt->number,
                            .clockOrigin = attempt->clockOrigin,
                            .usesEngine = usesEngine,
                            .usesLocalSteps = usesEngine && attempt->settings.policyTraits().usesLocalSteps});
    }
    if (attempts.empty()) {
        return;
    }
    if (const auto* dequeued = event.as<DequeuedEvent>()) {
        attempts.back().clockOrigin = dequeued->clockOrigin;
    } else if (const auto* launch = event.as<LaunchEvent>()) {
        attempts.back().ranks = launch->layout.ranks;
    } else if (const auto* added = event.as<HostsAddedEvent>()) {
        attempts.back().ranks = added->layout.ranks;
    }
}

} // namespace

std::vector<AttemptOutline> outlineAttempts(const RunDirectory& run) {
    std::vector<AttemptOutline> attempts;
    JournalTail journal(toPath(run.journal()));
    for (Records records = journal.read(); !records.empty(); records = journal.read()) {
        for (const std::string& text : records.events) {
            addToOutlines(attempts, parseSupervisorEvent(text));
        }
    }
    // Where the journal gives no origin of the clock, the time at which the run was created stands in for it.
    for (AttemptOutline& attempt : attempts) {
        if (attempt.clockOrigin == 0) {
            attempt.clockOrigin = static_cast<double>(run.created().toMSecsSinceEpoch()) / 1000;
        }
    }
    // An attempt keeps its steps up to the earliest one from which any later attempt resumed.
    for (size_t count = attempts.size(); count > 1; --count) {
        const AttemptOutline& later = attempts[count - 1];
        attempts[count - 2].lastKeptStep = std::min(later.lastKeptStep, firstStepOfAttempt(run, later));
    }
    return attempts;
}

void streamPoints(const ExportRequest& request, const AttemptOutline& attempt,
                  const std::function<void(const PointBatch&)>& onBatch) {
    const PointBatchSink passOnRequestedSteps = [&](PointBatch& batch) {
        std::erase_if(batch.points, [&](const Point& point) { return !request.steps.contains(point.step); });
        if (!batch.points.empty()) {
            onBatch(batch);
        }
    };
    if (attempt.usesEngine) {
        streamEnginePoints(request, attempt, passOnRequestedSteps);
    } else {
        streamScriptPoints(request, attempt, passOnRequestedSteps);
    }
}

} // namespace paceline
