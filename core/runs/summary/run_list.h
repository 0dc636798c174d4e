#pragma once

#include "core/runs/directory/run_notes.h"
#include "core/runs/summary/run_figures.h"

#include <QDeadlineTimer>

#include <array>
#include <memory>

namespace paceline {

struct ListedRun : RunFigures {
    explicit ListedRun(RunDirectory run) : directory(std::move(run)), created(directory.created()) {}

    /// Empty for a script, which keeps its own averaging.
    [[nodiscard]] QString policy() const;

    RunDirectory directory;
    QDateTime created;
    QString workloadId;
    RunNotes notes;
    QString notesProblem; ///< Why they can't be read, if they can't.
};

/// Lists the user's runs. A run that is over is read in full once in its life, and one that goes on only as it grows.
class RunLister {
public:
    /// Newest first. After `deadline`, runs that are over and still unread come without their ranks' figures.
    std::vector<ListedRun> list(QDeadlineTimer deadline = QDeadlineTimer::Forever);
    /// Whether the last listing had all figures. If not, the next goes on with them.
    [[nodiscard]] bool isComplete() const { return complete_; }
    /// It rises whenever a listing differs from the one before.
    [[nodiscard]] qint64 revision() const { return revision_; }

    /// Any run, listed or not. Throws a Failure if its directory is gone.
    ListedRun describe(const RunDirectory& run);

private:
    /// A file's inode, size and time of change.
    using Stamp = std::array<qint64, 3>;
    struct Entry {
        ListedRun run;
        Stamp header;
        std::optional<Stamp> notes = {};
        std::optional<qint64> settledAt = {}; ///< The size of the supervisor's journal, if the figures are final.
        std::unique_ptr<FigureReader> reader = {};
    };

    static Stamp stampOf(const QString& file);
    const ListedRun* look(const QString& path, QDeadlineTimer deadline);
    void updateNotes(Entry& entry);
    std::optional<RunFigures> newFigures(Entry& entry, QDeadlineTimer deadline);

    std::optional<Stamp> index_;
    QStringList paths_;
    std::map<QString, Entry> entries_;
    bool complete_ = true;
    qint64 revision_ = 0;
};

/// Every word of `search` must be in the run's name, state, policy, workload, date, tags or note, in any case. The word
/// tag:NAME asks for that very tag, and KEY=VALUE also matches a setting.
bool matchesSearch(const ListedRun& run, const QString& search);

enum class RunOrder : uint8_t { Name, State, Started, Steps, Policy, Loss, Speed, Tags };

/// Runs that lack the figure come last either way. Equal runs keep their order.
void sortRuns(std::vector<ListedRun>& runs, RunOrder order, bool descending);

/// An entry of `list --json`.
QJsonObject listedJson(const ListedRun& run);

} // namespace paceline
