#pragma once

// The entries of the lists in which RunState records what has happened in a run. All times are on the run's clock.

#include "core/contract/rank_events.h"

#include <QList>
#include <QString>

namespace paceline {

/// One line of a run's event log, which the window and the command line show.
struct LogEntry {
    enum class Severity : uint8_t { Note, Warning, Error };

    double seconds = 0;
    Message message = {};
    Severity severity = Severity::Note;
    QString detail = {}; ///< Further lines that belong to the entry, such as a stack trace.
};

/// The supervisor gave up a rank.
struct RankLoss {
    int rank = 0;
    double seconds = 0;
    int exitStatus = 0; ///< It is 0 if the process didn't end by itself.
};

/// The result of a request to add hosts to a running attempt.
struct HostAddition {
    std::optional<Message> refusal = {}; ///< Why the request failed, if it did.
    QList<int> ranks = {};               ///< The ranks that were added.
};

/// A checkpoint that a rank has saved.
struct CheckpointEntry : CheckpointEvent {
    int attempt = 0;
    double seconds = 0;
};

/// The metrics of one pass over the validation split.
struct Evaluation {
    int attempt = 0;
    qint64 step = 0;
    std::map<std::string, double> metrics = {}; ///< A metric that was not finite is NaN.
};

/// A change in the verdict of Local SGD's divergence guard.
struct GuardChange : DivergenceGuardEvent {
    int attempt = 0;
};

/// A change of settings during a run.
struct PatchEntry {
    int attempt = 0;
    /// Hot patches count from 1, and additions of hosts count down from -1. The changes with which an attempt began
    /// have the number 0.
    int number = 0;
    qint64 step = 0;      ///< The last step before the change.
    QString changes = {}; ///< The changes in words.
    bool taken = true;    ///< False if the workload declined the patch.
};

} // namespace paceline
