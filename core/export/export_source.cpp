#include "core/export/export_source.h"

#include "core/runs/state/run_reader.h"
#include "core/support/files.h"

#include <QJsonDocument>

#include <deque>

namespace paceline {
namespace {

using TakeBatch = std::function<void(PointBatch&)>;

QJsonObject journalledEvent(const std::string& text) {
    return QJsonDocument::fromJson(QByteArray::fromStdString(text)).object();
}

JournalTail rankJournalOf(const RunDirectory& run, const AttemptOutline& attempt, int rank) {
    return JournalTail(toPath(run.rankFile(attempt.number, rank, "journal")));
}

/// Where the attempt began, if it got as far as training. A rank that joined on the way began later.
qint64 firstStepOfAttempt(const RunDirectory& run, const AttemptOutline& attempt) {
    qint64 first = std::numeric_limits<qint64>::max();
    for (int rank = 0; rank < attempt.ranks.size(); ++rank) {
        JournalTail journal = rankJournalOf(run, attempt, rank);
        for (Records records = journal.read(); !records.empty(); records = journal.read()) {
            const auto ready = std::ranges::find_if(
                records.events, [](const std::string& text) { return journalledEvent(text).value("type") == "ready"; });
            if (ready != records.events.end()) {
                first = std::min(first, journalledEvent(*ready).value("step").toInteger());
                break;
            }
        }
    }
    return first;
}

/// The whole run's points are in the journal of whichever rank led at the time, so the journals are merged by step.
void readEnginePoints(const ExportRequest& request, const AttemptOutline& attempt, const TakeBatch& take) {
    struct Source {
        JournalTail journal;
        std::deque<PointBatch> ofRun = {};
    };
    // Reads on to the next points of the whole run, and hands over the rank's own on the way.
    const auto advance = [&](Source& source) {
        for (bool more = true; more && source.ofRun.empty();) {
            request.checkCancelled();
            Records records = source.journal.read();
            more = !records.empty();
            for (PointBatch& batch : records.batches) {
                if (batch.rank != wholeRun) {
                    take(batch);
                } else if (!batch.points.empty()) {
                    source.ofRun.push_back(std::move(batch));
                }
            }
        }
        return !source.ofRun.empty();
    };
    std::deque<Source> leaders;
    for (int rank = 0; rank < attempt.ranks.size(); ++rank) {
        if (Source source{rankJournalOf(request.run, attempt, rank)}; advance(source)) {
            leaders.push_back(std::move(source));
        }
    }
    while (!leaders.empty()) {
        const auto next =
            std::ranges::min_element(leaders, {}, [](const Source& one) { return one.ofRun[0].points[0].step; });
        take(next->ofRun.front());
        next->ofRun.pop_front();
        if (!advance(*next)) {
            leaders.erase(next);
        }
    }
}

/// A script's figures are made of all ranks' steps, which wait in memory for the last. So that one is read next.
void readScriptPoints(const ExportRequest& request, const AttemptOutline& attempt, const TakeBatch& take) {
    struct Source {
        JournalTail journal;
        int rank = 0;
        qsizetype steps = 0;
    };
    std::deque<Source> sources;
    for (int rank = 0; rank < attempt.ranks.size(); ++rank) {
        sources.push_back({rankJournalOf(request.run, attempt, rank), rank});
    }
    ScriptSteps merger(sources.size());
    while (!sources.empty()) {
        request.checkCancelled();
        const auto next = std::ranges::min_element(sources, {}, &Source::steps);
        Records records = next->journal.read();
        std::ranges::for_each(records.batches, take);
        for (const std::string& text : records.events) {
            const QJsonObject event = journalledEvent(text);
            next->steps += event["rows"].toArray().size();
            ScriptSteps::Merged merged = merger.add(static_cast<size_t>(next->rank), event);
            std::ranges::for_each(merged.batches, take);
        }
        if (records.empty()) {
            sources.erase(next);
        }
    }
}

void addToOutline(std::vector<AttemptOutline>& attempts, const QJsonObject& event, double created) {
    const QString type = event["type"].toString();
    if (type == "attempt") {
        const bool script = event["settings"]["workload"]["script"]["path"].isString();
        attempts.push_back({event["number"].toInt(), event["clock_origin"].toDouble(created), script,
                            !script && event["settings"]["ddp"]["policy"].toString("sync") != "sync"});
    } else if (type == "dequeued" && !attempts.empty()) {
        attempts.back().clockOrigin = event["clock_origin"].toDouble(created);
    } else if ((type == "launch" || type == "enlisted") && !attempts.empty()) {
        attempts.back().ranks = event["layout"]["ranks"].toArray();
    }
}

} // namespace

std::vector<AttemptOutline> outlineAttempts(const RunDirectory& run) {
    const double created = static_cast<double>(run.created().toMSecsSinceEpoch()) / 1000;
    std::vector<AttemptOutline> attempts;
    JournalTail journal(toPath(run.journal()));
    for (Records records = journal.read(); !records.empty(); records = journal.read()) {
        for (const std::string& text : records.events) {
            addToOutline(attempts, journalledEvent(text), created);
        }
    }
    for (size_t later = attempts.size(); later-- > 1;) {
        attempts[later - 1].keptUntil = std::min(attempts[later].keptUntil, firstStepOfAttempt(run, attempts[later]));
    }
    return attempts;
}

void readPoints(const ExportRequest& request, const AttemptOutline& attempt,
                const std::function<void(const PointBatch&)>& take) {
    (attempt.runsScript ? readScriptPoints : readEnginePoints)(request, attempt, [&](PointBatch& batch) {
        std::erase_if(batch.points, [&](const Point& point) { return !request.steps.holds(point.step); });
        if (!batch.points.empty()) {
            take(batch);
        }
    });
}

} // namespace paceline
