// Exports a run's timeline in Chrome's Trace Event Format, which Perfetto and chrome://tracing open.
//
// Each rank is a process, and each of its tracks is a thread. An event's key `ph` gives its type: M names a process or
// a thread, X is a slice, C is a counter's value, and i is an instant. All names are English whatever the user's
// language, because people's queries refer to them.

#include "core/base/json_text.h"
#include "core/export/export_file.h"
#include "core/export/point_stream.h"
#include "core/export/secrets.h"
#include "core/export/trace_tracks.h"
#include "core/runs/state/optimizer_metrics.h"
#include "core/runs/state/run_state.h"
#include "core/runs/state/state_texts.h"

#include <algorithm>
#include <cmath>

namespace paceline {
namespace {

std::string traceTrackName(size_t track) {
    if (track == 0) {
        return "compute";
    }
    return track == 1 ? "communication" : "communication " + std::to_string(track);
}

std::string traceSliceName(const TraceSlice& slice) {
    switch (slice.level) {
    case TraceSlice::Level::Round:
        return "window"; // This is the documented name of a round in a trace.
    case TraceSlice::Level::Step:
        return "step";
    case TraceSlice::Level::Span:
        break;
    }
    return spanKindName(slice.span.kind).text;
}

std::string traceSliceCategory(const TraceSlice& slice) {
    if (slice.level != TraceSlice::Level::Span) {
        return traceSliceName(slice);
    }
    if (slice.track > 0) {
        return "communication";
    }
    const bool isIdle = slice.span.kind == SpanKind::Wait || slice.span.kind == SpanKind::Bubble;
    return isIdle ? "idle" : "compute";
}

JsonText traceSliceArguments(const TraceSlice& slice, const AttemptOutline& attempt) {
    const Span& span = slice.span;
    const bool isSpan = slice.level == TraceSlice::Level::Span;
    JsonText arguments;
    arguments.add("attempt", attempt.number).add("step", span.step);
    if (isSpan && span.tag.microBatch > 0) {
        arguments.add("micro_batch", span.tag.microBatch).add("stage", span.tag.stage);
    }
    if (isSpan && span.tag.peer >= 0) {
        arguments.add("peer", span.tag.peer);
    }
    if (span.step > attempt.lastKeptStep) {
        arguments.add("abandoned", true);
    }
    return arguments;
}

const char* traceInstantCategory(const LogEntry& entry) {
    const std::string& code = entry.message.code;
    if (entry.severity != LogEntry::Severity::Note) {
        return "incident";
    }
    if (code == "saved") {
        return "checkpoint";
    }
    return code == "patched" || code == "enlisted" ? "patch" : "note";
}

/// The trace has counters for the whole run's losses, and for each rank's speed.
bool isTraceCounter(const PointBatch& batch) {
    return batch.rank == wholeRun ? optimizerOfLoss(batch.metric) > 0 : batch.metric == "samples_per_second";
}

/// Writes the trace's JSON while the run's journals are being read, with one event on each line.
class TraceWriter {
public:
    explicit TraceWriter(const ExportRequest& request)
        : request_(request), file_(request, request.path, ExportFile::Encoding::GzipIfNamedGz),
          attempts_(outlineAttempts(request.run)) {
        secrets_.learn(request.run);
        file_.write("{\"traceEvents\":[");
        writeProcessNames();
    }

    /// Writes the spans and counters among a journal's new records.
    void addJournal(const JournalUpdate& journal) {
        const auto attempt = std::ranges::find(attempts_, journal.attempt, &AttemptOutline::number);
        // In a live run, an attempt or a rank may have begun since the processes were named. It is left out.
        const bool isNamedRank = journal.source == JournalSource::Rank && attempt != attempts_.end() &&
                                 journal.index < std::ssize(attempt->ranks);
        if (!isNamedRank) {
            return;
        }
        RankProcess& process = processes_.try_emplace(journal.index, *this, journal.index).first->second;
        if (process.attempt != &*attempt) {
            process.tracks.flush();
            process.attempt = &*attempt;
        }
        for (const Span& span : journal.spans) {
            if (request_.steps.contains(span.step)) {
                process.tracks.add(span, attempt->usesLocalSteps);
            }
        }
        for (const PointBatch& batch : journal.batches) {
            if (isTraceCounter(batch)) {
                writeCounter(batch);
            }
        }
    }

    /// Adds the entries of the event log that fall within the exported time, and commits the file.
    void finish(const std::vector<LogEntry>& eventLog) {
        for (auto& [rank, process] : processes_) {
            process.tracks.flush();
        }
        request_.requireStepsFound(earliestTime_ <= latestTime_);
        for (const LogEntry& entry : eventLog) {
            const int64_t time = traceMicroseconds(entry.seconds);
            const bool isInRange = earliestTime_ <= time && time <= latestTime_;
            if (request_.steps.isAll() || isInRange) {
                writeInstant(entry);
            }
        }
        const JsonText aboutRun = JsonText()
                                      .add("name", request_.run.name().toStdString())
                                      .add("run", request_.run.folderName().toStdString())
                                      .add("id", request_.run.id().toStdString());
        file_.write("\n],\"displayTimeUnit\":\"ms\",\"otherData\":" + aboutRun.str() + "}\n");
        file_.commit();
    }

    [[nodiscard]] bool hasSlices() const { return threadCount_ > 0; }

private:
    /// A rank's process in the trace. Its `tracks` refer back to it, so it must not be moved.
    struct RankProcess {
        RankProcess(TraceWriter& writer, int rankNumber)
            : rank(rankNumber), tracks([this, &writer](const TraceSlice& slice) { writer.writeSlice(*this, slice); }) {}

        int rank;
        TraceTracks tracks;
        const AttemptOutline* attempt = nullptr; ///< The attempt whose spans are being added.
        std::vector<int> threadIds;              ///< By track.
    };

    /// Viewers know a thread by its id alone, and assign a thread that has a process's id to that process. So the ids
    /// of threads are unique in the whole trace, and lie above all ranks.
    static constexpr int firstThreadId = 10'000;

    void writeEvent(const JsonText& event) {
        file_.write(hasEvents_ ? ",\n" : "\n");
        file_.write(event.str());
        hasEvents_ = true;
    }

    void writeMetadata(const char* name, int rank, int threadId, const JsonText& args) {
        writeEvent(JsonText().add("ph", "M").add("name", name).add("pid", rank).add("tid", threadId).add("args", args));
    }

    void extendExportedTime(int64_t start, int64_t end) {
        earliestTime_ = std::min(earliestTime_, start);
        latestTime_ = std::max(latestTime_, end);
    }

    /// Names each process after its rank, and after every host and device that the rank has had in any attempt.
    void writeProcessNames() {
        std::map<int, QStringList> devicesByRank;
        for (const AttemptOutline& attempt : attempts_) {
            for (size_t rank = 0; rank < attempt.ranks.size(); ++rank) {
                const RankLayout& layout = attempt.ranks[rank];
                devicesByRank[static_cast<int>(rank)] << layout.host + ", " + layout.device;
            }
        }
        for (auto& [rank, devices] : devicesByRank) {
            devices.removeDuplicates();
            const QString name = "rank " + QString::number(rank) + " (" + devices.join("; ") + ')';
            writeMetadata("process_name", rank, rank, JsonText().add("name", name.toStdString()));
            writeMetadata("process_sort_index", rank, rank, JsonText().add("sort_index", rank));
        }
    }

    /// Gives the process a named thread for each track up to `lastTrack` that has none yet.
    void addThreadsUpTo(RankProcess& process, size_t lastTrack) {
        for (size_t track = process.threadIds.size(); track <= lastTrack; ++track) {
            const int threadId = firstThreadId + threadCount_;
            ++threadCount_;
            process.threadIds.push_back(threadId);
            writeMetadata("thread_name", process.rank, threadId, JsonText().add("name", traceTrackName(track)));
            writeMetadata("thread_sort_index", process.rank, threadId, JsonText().add("sort_index", track));
        }
    }

    void writeSlice(RankProcess& process, const TraceSlice& slice) {
        addThreadsUpTo(process, slice.track);
        writeEvent(JsonText()
                       .add("ph", "X")
                       .add("name", traceSliceName(slice))
                       .add("cat", traceSliceCategory(slice))
                       .add("pid", process.rank)
                       .add("tid", process.threadIds[slice.track])
                       .add("ts", slice.start)
                       .add("dur", slice.end - slice.start)
                       .add("args", traceSliceArguments(slice, *process.attempt)));
        extendExportedTime(slice.start, slice.end);
    }

    /// A counter must belong to a process, and only ranks are processes. So the whole run's counters go with rank 0.
    void writeCounter(const PointBatch& batch) {
        const int rank = std::max(0, batch.rank);
        for (const Point& point : batch.points) {
            if (request_.steps.contains(point.step) && std::isfinite(point.value)) {
                const int64_t time = traceMicroseconds(point.seconds);
                writeEvent(JsonText()
                               .add("ph", "C")
                               .add("name", batch.rank == wholeRun ? "whole run" : "rank")
                               .add("pid", rank)
                               .add("tid", rank)
                               .add("ts", time)
                               .add("args", JsonText().add(batch.metric, point.value)));
                extendExportedTime(time, time);
            }
        }
    }

    /// The scope `g` makes the instant global, so that viewers draw it in their top track.
    void writeInstant(const LogEntry& entry) {
        const QString text = secrets_.masked(QString::fromStdString(entry.message.english()));
        writeEvent(JsonText()
                       .add("ph", "i")
                       .add("s", "g")
                       .add("name", text.toStdString())
                       .add("cat", traceInstantCategory(entry))
                       .add("pid", 0)
                       .add("tid", 0)
                       .add("ts", traceMicroseconds(entry.seconds)));
    }

    const ExportRequest& request_;
    ExportFile file_;
    std::vector<AttemptOutline> attempts_;
    Secrets secrets_;
    std::map<int, RankProcess> processes_; ///< By rank.
    bool hasEvents_ = false;
    int threadCount_ = 0;
    // The time that the slices and counters cover so far, in microseconds.
    int64_t earliestTime_ = std::numeric_limits<int64_t>::max();
    int64_t latestTime_ = 0;
};

} // namespace

ExportResult exportTrace(const ExportRequest& request) {
    TraceWriter writer(request);
    RunState state;
    RunReader(request.run).readAll([&](const RunUpdate& update) {
        request.throwIfCancelled();
        state.apply(update);
        for (const JournalUpdate& journal : update.journals) {
            writer.addJournal(journal);
        }
    });
    writer.finish(state.eventLog);
    ExportResult result = ExportResult::wrote(request.path);
    if (!writer.hasSlices()) {
        result.warnings.push_back(message("exported", "The trace has no spans: the run has taken no step yet, or "
                                                      "ddp.timeline is off."));
    }
    return result;
}

} // namespace paceline
