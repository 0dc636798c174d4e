#pragma once

#include "core/runs/directory/run_notes.h"
#include "core/runs/summary/run_figures.h"

#include <QDeadlineTimer>

#include <memory>

namespace paceline {

/// One row of the list of runs: a run's statistics, with its directory and the user's notes.
struct ListedRun : RunFigures {
    explicit ListedRun(RunDirectory run) : directory(std::move(run)), created(directory.created()) {}

    RunDirectory directory;
    QDateTime created;
    QString policy; ///< The name of the averaging policy. It is empty for a script, which does its own averaging.
    QString workloadId;
    RunNotes notes;
    QString notesProblem; ///< Why the notes can't be read. It is empty if they can.
};

/// Lists the user's runs, and is cheap to call again and again.
///
/// A run that is over is read in full only once, and its statistics are then cached in its directory. Of a run that
/// goes on, each call reads only what its journals have gained. Other files are read again only when they have changed.
class RunLister {
public:
    /// Returns the runs, newest first. Once `deadline` has passed, a run that is over and has no cached statistics is
    /// read from its supervisor's journal alone, so it lacks its losses and speed.
    std::vector<ListedRun> list(QDeadlineTimer deadline = QDeadlineTimer::Forever);
    /// Whether the last list had all statistics. If not, the next call goes on reading them.
    [[nodiscard]] bool isComplete() const { return complete_; }
    /// It rises whenever a list differs from the one before.
    [[nodiscard]] qint64 revision() const { return revision_; }

    /// Describes one run, which need not be in the index. Throws a Failure if its directory is gone.
    ListedRun describe(const RunDirectory& run);

private:
    /// What `stat` says of a file. It changes whenever the file does, and is all zeros for a missing file.
    struct FileStamp {
        qint64 inode = 0;
        qint64 bytes = 0;
        qint64 changedAtNanoseconds = 0;

        bool operator==(const FileStamp&) const = default;
    };

    /// What is remembered of a run between calls.
    struct Entry {
        ListedRun run;
        FileStamp metadataStamp;
        std::optional<FileStamp> notesStamp = {};
        /// Set when the statistics are final. They hold for as long as the supervisor's journal has this size.
        std::optional<qint64> finalAtJournalBytes = {};
        std::unique_ptr<FigureReader> reader = {}; ///< It is kept only while the run goes on.
    };

    static FileStamp stampOf(const QString& file);
    /// Brings the run at `path` up to date. The result is null if there is no readable run.
    const ListedRun* refresh(const QString& path, QDeadlineTimer deadline);
    Entry* findOrOpenEntry(const QString& path);
    void refreshNotes(Entry& entry);
    void refreshFigures(Entry& entry, QDeadlineTimer deadline);
    /// Throws a Failure.
    RunFigures readFigures(Entry& entry, qint64 journalBytes, QDeadlineTimer deadline);

    std::optional<FileStamp> indexStamp_;
    QStringList paths_; ///< The directories in the index, newest first.
    std::map<QString, Entry> entries_;
    bool complete_ = true;
    qint64 revision_ = 0;
};

/// Whether the run matches every word of `search`, ignoring case. A word matches if it occurs in the run's name, state,
/// policy, workload, date, tags or note. The word tag:NAME matches exactly that tag, and KEY=VALUE matches a setting.
bool matchesSearch(const ListedRun& run, const QString& search);

/// The columns by which runs can be sorted.
enum class RunOrder : uint8_t { Name, State, Started, Steps, Policy, Loss, Speed, Tags };

/// Runs that have no value in the column come last in either direction. Equal runs keep their order.
void sortRuns(std::vector<ListedRun>& runs, RunOrder order, bool descending);

/// An entry of `list --json`.
QJsonObject listedJson(const ListedRun& run);

} // namespace paceline
