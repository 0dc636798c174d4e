// `paceline logs` prints the ranks' log files from the run's directory, attempt by attempt.

#include "app/cli/commands/commands.h"
#include "core/control/read_run_state.h"
#include "core/runs/directory/run_index.h"

#include <QFile>

namespace paceline {
namespace {

/// It prints nothing if there is no such file, as for a rank that only another attempt had.
void printLogFile(const QString& path, const QString& linePrefix) {
    constexpr qint64 maxLineBytes = 1 << 16; // A longer line is broken.
    QFile log(path);
    if (!log.open(QIODevice::ReadOnly)) {
        return;
    }
    while (!log.atEnd()) {
        printLine(linePrefix + QString::fromUtf8(log.readLine(maxLineBytes)).remove('\n').remove('\r'));
    }
}

void printLogsOfAllRanks(const RunDirectory& run, const RunState& state) {
    for (int attempt = 1; attempt <= state.attempt; ++attempt) {
        for (int rank = 0; rank < state.mostRanks; ++rank) {
            const QString prefix = state.attempt > 1 ? Cli::tr("[attempt %1, rank %2] ").arg(attempt).arg(rank)
                                                     : Cli::tr("[rank %1] ").arg(rank);
            printLogFile(run.rankFile(attempt, rank, "log"), prefix);
        }
    }
}

/// `typedRank` is the value of --rank. Throws a Failure unless it is the number of one of the run's ranks.
void printLogsOfOneRank(const RunDirectory& run, const RunState& state, const QString& typedRank) {
    const int rank = typedRank.toInt();
    if (typedRank != QString::number(rank) || rank < 0 || rank >= state.mostRanks) {
        throw Failure(message("no_such_rank", "There is no rank %1. Choose from 0 to %2.")
                          .arg(typedRank)
                          .arg(state.mostRanks - 1));
    }
    for (int attempt = 1; attempt <= state.attempt; ++attempt) {
        printLogFile(run.rankFile(attempt, rank, "log"), {});
    }
}

} // namespace

Action logsCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Prints what the ranks have written to standard output and standard error."));
    const auto runName = arguments.runName();
    const auto rank = arguments.optional("--rank", Cli::tr("Only this rank's log"), "N");
    return [=] {
        const RunDirectory run = findRun(*runName);
        const RunState state = readSupervisorState(run);
        if (state.mostRanks == 0) {
            printError(Cli::tr("No rank has started. 'paceline status %1' says why.").arg(run.folderName()));
        } else if (rank->isEmpty()) {
            printLogsOfAllRanks(run, state);
        } else {
            printLogsOfOneRank(run, state, *rank);
        }
        return exitDone;
    };
}

} // namespace paceline
