#include "app/cli/common/commands.h"
#include "core/runs/directory/run_index.h"
#include "core/runs/series/run_data.h"

#include <QFile>

namespace paceline {

namespace {

void printLog(const QString& path, const QString& prefix) {
    QFile log(path);
    if (!log.open(QIODevice::ReadOnly)) {
        return;
    }
    while (!log.atEnd()) {
        printLine(prefix + QString::fromUtf8(log.readLine(1 << 16)).remove('\n').remove('\r'));
    }
}

} // namespace

Action logsCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Prints what the ranks have printed."));
    const auto given = arguments.run();
    const auto only = arguments.optional("--rank", Cli::tr("Only this rank's log"), "N");
    return [=] {
        const RunDirectory run = findRun(*given);
        const RunState state = RunData::load(run, RunReader::Depth::SupervisorOnly).state();
        bool found = false;
        for (int attempt = 1; attempt <= state.attempt; ++attempt) {
            for (int rank = 0; rank < state.mostRanks; ++rank) {
                const QString label = state.attempt > 1 ? Cli::tr("[attempt %1, rank %2] ").arg(attempt).arg(rank)
                                                        : Cli::tr("[rank %1] ").arg(rank);
                if (only->isEmpty() || *only == QString::number(rank)) {
                    printLog(run.rankFile(attempt, rank, "log"), only->isEmpty() ? label : QString());
                    found = true;
                }
            }
        }
        if (state.mostRanks == 0) {
            printError(Cli::tr("No rank has started. 'paceline status %1' says why.").arg(run.label()));
        } else if (!found) {
            throw Failure(message("no_such_rank", "There is no rank %1. Choose from 0 to %2.")
                              .arg(*only)
                              .arg(state.mostRanks - 1));
        }
        return exitDone;
    };
}

} // namespace paceline
