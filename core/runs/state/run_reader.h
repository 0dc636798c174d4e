#pragma once

#include "core/recording/journal_file.h"
#include "core/runs/directory/run_directory.h"
#include "core/runs/state/script_steps.h"

#include <map>

namespace paceline {

/// What is new in a run directory. It shares nothing with the reader, so it can cross threads.
struct RunUpdate {
    enum class Source : uint8_t { Supervisor, Host, Rank };
    struct Part {
        Source source = Source::Supervisor;
        int attempt = 0;
        int index = 0; ///< Of the host or rank.
        std::vector<QJsonObject> events;
        std::vector<PointBatch> batches;
        std::vector<Span> spans;
        double growth = 1; ///< The journal's length over what has been read of it, for making room.
    };

    std::vector<Part> parts;
    bool supervised = false;
    /// Without a supervisor: whether ranks of the last attempt are, or on another machine may be, still at work.
    bool ranksRemain = false;
};

/// Follows a run's journals. Live view and replay are this same reading.
class RunReader {
public:
    enum class Depth : uint8_t { Everything, SupervisorOnly };

    explicit RunReader(RunDirectory directory, Depth depth = Depth::Everything);

    /// A stretch of each journal, of bounded size. Throws a Failure.
    RunUpdate read();
    /// Reads until there is nothing new. The last update given to `take` has no parts.
    template <typename Take>
    void readAll(const Take& take) {
        for (bool more = true; more;) {
            const RunUpdate update = read();
            more = !update.parts.empty();
            take(update);
        }
    }

private:
    struct Followed {
        RunUpdate::Part origin;
        QString path;
        JournalTail tail{path.toStdString()};
    };

    void follow(const QJsonObject& event);
    /// What a rank's part completes of a script's whole-run figures, as if rank 0 had written it.
    RunUpdate::Part mergeScript(const RunUpdate::Part& part);

    RunDirectory directory_;
    Depth depth_;
    std::vector<Followed> journals_;
    int attempt_ = 0;
    int ranksFollowed_ = 0;
    std::map<int, bool> hostIsRemote_;
    bool runsScript_ = false;
    std::map<int, ScriptSteps> scripts_; ///< By attempt.
};

} // namespace paceline
