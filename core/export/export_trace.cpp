#include "core/base/json_text.h"
#include "core/export/export_file.h"
#include "core/export/export_source.h"
#include "core/export/export_tracks.h"
#include "core/export/secrets.h"
#include "core/runs/state/optimizer_metrics.h"
#include "core/runs/state/run_state.h"

#include <cmath>

namespace paceline {
namespace {

/// Writes Chrome's trace events, one a line. Its words are English in every language, since queries name them.
class TraceWriter {
public:
    explicit TraceWriter(const ExportRequest& request)
        : request_(request), file_(request, request.path, ExportFile::Packing::GzipByName),
          attempts_(outlineAttempts(request.run)) {
        const JsonText about = JsonText()
                                   .add("name", request.run.name().toStdString())
                                   .add("run", request.run.label().toStdString())
                                   .add("id", request.run.id().toStdString());
        ending_ = "\n],\"displayTimeUnit\":\"ms\",\"otherData\":" + about.str() + "}\n";
        secrets_.learn(request.run);
        file_.write("{\"traceEvents\":[");
        nameRanks();
    }

    void addPart(const RunUpdate::Part& part) {
        const auto attempt = std::ranges::find(attempts_, part.attempt, &AttemptOutline::number);
        // An attempt or a rank that has begun since the outline was taken has no name here.
        if (part.source != RunUpdate::Source::Rank || attempt == attempts_.end() ||
            part.index >= attempt->ranks.size()) {
            return;
        }
        Rank& rank = ranks_.try_emplace(part.index, *this, part.index).first->second;
        if (rank.attempt != &*attempt) {
            rank.tracks.close();
            rank.attempt = &*attempt;
        }
        for (const Span& span : part.spans) {
            if (request_.steps.holds(span.step)) {
                rank.tracks.add(span, attempt->inWindows);
            }
        }
        std::ranges::for_each(part.batches, [this](const PointBatch& batch) { addCounters(batch); });
    }

    /// False if there was no span.
    bool finish(const std::vector<LogEntry>& eventLog) {
        for (auto& [number, rank] : ranks_) {
            rank.tracks.close();
        }
        request_.requireStepsFound(from_ <= to_);
        for (const LogEntry& logEntry : eventLog) {
            const int64_t time = traceMicroseconds(logEntry.seconds);
            if (request_.steps.isAll() || (from_ <= time && time <= to_)) {
                addInstant(logEntry);
            }
        }
        file_.write(ending_);
        file_.commit();
        return threads_ > 0;
    }

private:
    struct Rank {
        Rank(TraceWriter& writer, int own)
            : number(own), tracks([this, &writer](const TraceSlice& slice) { writer.addSlice(*this, slice); }) {}

        int number;
        TraceTracks tracks;
        const AttemptOutline* attempt = nullptr;
        std::vector<int> threads; ///< By track.
    };

    /// Viewers know a thread by its id alone, and take one that is a process's id for that process's.
    static constexpr int firstThreadId = 10'000;

    void write(const JsonText& event) {
        file_.write(std::exchange(begun_, true) ? ",\n" : "\n");
        file_.write(event.str());
    }

    void describe(const char* what, int rank, int thread, const JsonText& args) {
        write(JsonText().add("ph", "M").add("name", what).add("pid", rank).add("tid", thread).add("args", args));
    }

    void cover(int64_t start, int64_t end) {
        from_ = std::min(from_, start);
        to_ = std::max(to_, end);
    }

    void nameRanks() {
        std::map<int, QStringList> places;
        for (const AttemptOutline& attempt : attempts_) {
            for (int rank = 0; rank < attempt.ranks.size(); ++rank) {
                const QJsonValue given = attempt.ranks[rank];
                places[rank] << given["host"].toString() + ", " + given["device"].toString();
            }
        }
        for (auto& [rank, own] : places) {
            own.removeDuplicates();
            const QString name = "rank " + QString::number(rank) + " (" + own.join("; ") + ')';
            describe("process_name", rank, rank, JsonText().add("name", name.toStdString()));
            describe("process_sort_index", rank, rank, JsonText().add("sort_index", rank));
        }
    }

    int threadOf(Rank& rank, size_t track) {
        for (size_t next = rank.threads.size(); next <= track; ++next) {
            const int thread = rank.threads.emplace_back(firstThreadId + threads_++);
            const std::string name = next == 0   ? "compute"
                                     : next == 1 ? "communication"
                                                 : "communication " + std::to_string(next);
            describe("thread_name", rank.number, thread, JsonText().add("name", name));
            describe("thread_sort_index", rank.number, thread, JsonText().add("sort_index", next));
        }
        return rank.threads[track];
    }

    void addSlice(Rank& rank, const TraceSlice& slice) {
        const Span& span = slice.span;
        const bool isSpan = slice.level == TraceSlice::Level::Span;
        JsonText args = JsonText().add("attempt", rank.attempt->number).add("step", span.step);
        if (isSpan && span.tag.micro > 0) {
            args.add("micro_batch", span.tag.micro).add("stage", span.tag.stage);
        }
        if (isSpan && span.tag.peer >= 0) {
            args.add("peer", span.tag.peer);
        }
        if (span.step > rank.attempt->keptUntil) {
            args.add("abandoned", true);
        }
        const std::string name = isSpan                                   ? spanKindName(span.kind).text
                                 : slice.level == TraceSlice::Level::Step ? "step"
                                                                          : "window";
        const bool idle = span.kind == SpanKind::Wait || span.kind == SpanKind::Bubble;
        const int thread = threadOf(rank, slice.track);
        write(JsonText()
                  .add("ph", "X")
                  .add("name", name)
                  .add("cat", !isSpan           ? name
                              : slice.track > 0 ? "communication"
                              : idle            ? "idle"
                                                : "compute")
                  .add("pid", rank.number)
                  .add("tid", thread)
                  .add("ts", slice.start)
                  .add("dur", slice.end - slice.start)
                  .add("args", args));
        cover(slice.start, slice.end);
    }

    /// Only ranks are processes, so the whole run's loss stands with rank 0.
    void addCounters(const PointBatch& batch) {
        if (batch.rank == wholeRun ? optimizerOfLoss(batch.metric) == 0 : batch.metric != "samples_per_second") {
            return;
        }
        const int rank = std::max(0, batch.rank);
        for (const Point& point : batch.points) {
            if (request_.steps.holds(point.step) && std::isfinite(point.value)) {
                const int64_t time = traceMicroseconds(point.seconds);
                write(JsonText()
                          .add("ph", "C")
                          .add("name", batch.rank == wholeRun ? "whole run" : "rank")
                          .add("pid", rank)
                          .add("tid", rank)
                          .add("ts", time)
                          .add("args", JsonText().add(batch.metric, point.value)));
                cover(time, time);
            }
        }
    }

    void addInstant(const LogEntry& logEntry) {
        const std::string& code = logEntry.message.code;
        const char* category = logEntry.weight != LogEntry::Weight::Note ? "incident"
                               : code == "saved"                         ? "checkpoint"
                               : code == "patched" || code == "enlisted" ? "patch"
                                                                         : "note";
        write(JsonText()
                  .add("ph", "i")
                  .add("s", "g")
                  .add("name", secrets_.masked(QString::fromStdString(logEntry.message.english())).toStdString())
                  .add("cat", category)
                  .add("pid", 0)
                  .add("tid", 0)
                  .add("ts", traceMicroseconds(logEntry.seconds)));
    }

    const ExportRequest& request_;
    ExportFile file_;
    std::vector<AttemptOutline> attempts_;
    Secrets secrets_;
    std::map<int, Rank> ranks_;
    std::string ending_;
    bool begun_ = false;
    int threads_ = 0;
    int64_t from_ = std::numeric_limits<int64_t>::max();
    int64_t to_ = 0;
};

} // namespace

Exported exportTrace(const ExportRequest& request) {
    TraceWriter writer(request);
    RunState state;
    RunReader(request.run).readAll([&](const RunUpdate& update) {
        request.checkCancelled();
        state.apply(update);
        std::ranges::for_each(update.parts, [&](const RunUpdate::Part& part) { writer.addPart(part); });
    });
    Exported exported = Exported::to(request.path);
    if (!writer.finish(state.eventLog)) {
        exported.cautions.push_back(message("exported", "The trace has no spans: the run has taken no step yet, or "
                                                        "ddp.timeline is off."));
    }
    return exported;
}

} // namespace paceline
