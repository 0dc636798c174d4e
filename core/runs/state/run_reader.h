#pragma once

// Reads a run directory's journals incrementally, also while they are being written.

#include "core/recording/journal_file.h"
#include "core/runs/directory/run_directory.h"
#include "core/runs/state/event_parsing.h"
#include "core/runs/state/script_step_merger.h"

#include <map>

namespace paceline {

/// Who writes a journal.
enum class JournalSource : uint8_t { Supervisor, Host, Rank };

/// The file offsets at which some whole frames of a journal begin and end.
struct JournalRange {
    uint64_t begin = 0;
    uint64_t end = 0;

    bool operator==(const JournalRange&) const = default;
};

/// The new records of one journal. Of the three lists of events, only the one for its `source` is used.
struct JournalUpdate {
    JournalSource source = JournalSource::Supervisor;
    int attempt = 0; ///< It is 0 for the supervisor's journal, which covers all attempts.
    int index = 0;   ///< The host's index, or the rank.
    std::vector<SupervisorEvent> supervisorEvents = {};
    std::vector<HostEvent> hostEvents = {};
    std::vector<RankEvent> rankEvents = {};
    std::vector<PointBatch> batches = {};
    std::vector<Span> spans = {};
    JournalRange range = {}; ///< Where the records are in the file.
    /// The journal's size divided by the bytes that have been read so far. Series use it to reserve memory.
    double growth = 1;
};

/// What is new in a run directory. It shares no data with the reader, so it can be passed to another thread.
struct RunUpdate {
    std::vector<JournalUpdate> journals = {}; ///< Empty once the reader has caught up.
    bool supervised = false;                  ///< A supervisor holds the run's lock.
    /// There is no supervisor, but ranks of the last attempt are still running here, or may be on another machine.
    bool ranksRemain = false;
};

/// Follows a run's journals as they grow, and parses their events. The live view and replay both read through it.
///
/// It starts with the supervisor's journal, and learns from its events which hosts and ranks have journals.
class RunReader {
public:
    enum class Depth : uint8_t { Everything, SupervisorOnly };

    explicit RunReader(RunDirectory directory, Depth depth = Depth::Everything);

    /// Reads the next block of each journal, so an update's size is bounded. Throws a Failure.
    RunUpdate read();

    /// Calls `onUpdate` with each update until there is nothing new. The last update has no journals.
    template <typename OnUpdate>
    void readAll(const OnUpdate& onUpdate) {
        bool hasMore = true;
        while (hasMore) {
            const RunUpdate update = read();
            hasMore = !update.journals.empty();
            onUpdate(update);
        }
    }

private:
    /// A journal, and how far it has been read.
    struct FollowedJournal {
        JournalSource source = JournalSource::Supervisor;
        int attempt = 0;
        int index = 0;
        QString path = {};
        JournalTail tail{path.toStdString()};
    };

    /// The result is empty if the journal has nothing new.
    static std::optional<JournalUpdate> readJournal(FollowedJournal& journal);
    void discoverJournals(const SupervisorEvent& event);
    void followHostsAndRanks(const Layout& layout, const std::vector<HostFacts>& hosts);
    void follow(JournalSource source, int index, const QString& path);
    [[nodiscard]] bool mayHaveLiveRanks() const;
    /// The whole run's points and events that a script rank's new events complete, as if rank 0 had written them.
    JournalUpdate mergeScriptSteps(const JournalUpdate& rankJournal);

    RunDirectory directory_;
    Depth depth_;
    /// The supervisor's journal comes first. The others follow in the order of their attempts.
    std::vector<FollowedJournal> journals_;
    std::map<int, ScriptStepMerger> scriptMergers_; ///< By attempt. An attempt that uses the engine has none.

    // These describe the last attempt that the supervisor's journal has announced.
    int attempt_ = 0;
    bool usesEngine_ = true;
    int ranksFollowed_ = 0;
    std::map<int, bool> hostIsRemote_; ///< By index, for the hosts that have ranks.
};

} // namespace paceline
