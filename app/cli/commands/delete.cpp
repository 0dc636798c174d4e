// `paceline delete` removes the directories of runs that have ended. If any of the chosen runs can't be deleted, it
// deletes none.

#include "app/cli/commands/commands.h"
#include "app/cli/common/run_choice.h"
#include "core/control/run_management.h"

#include <iostream>
#include <unistd.h>

namespace paceline {
namespace {

/// Lists the runs, and returns whether the user agrees to delete them. Throws a Failure if there is no terminal.
bool askToDeleteRuns(const std::vector<RunDirectory>& runs) {
    if (::isatty(STDIN_FILENO) == 0) {
        throw Failure(message("needs_yes", "There is no terminal to ask on, so nothing was deleted. Add --yes."));
    }
    for (const RunDirectory& run : runs) {
        printError(indented(run.path()));
    }
    std::cerr << Cli::tr("Delete all of the above for good, with checkpoints and weights? [y/N] ").toStdString();
    std::string answer;
    std::getline(std::cin, answer);
    return QStringList{"y", "yes"}.contains(QString::fromStdString(answer).trimmed().toLower());
}

} // namespace

Action deleteCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Deletes the directories of runs that have ended, after asking for confirmation."));
    const RunChoice choice(arguments);
    const auto yes = arguments.flag("-y,--yes", Cli::tr("Deletes without asking"));
    return [=] {
        const std::vector<RunDirectory> runs = choice.runs();
        for (const RunDirectory& run : runs) {
            checkDeletable(run);
        }
        if (!*yes && !askToDeleteRuns(runs)) {
            printError(Cli::tr("Nothing was deleted."));
            return exitFailed;
        }
        for (const RunDirectory& run : runs) {
            deleteRun(run);
            printLine(Cli::tr("Deleted %1").arg(run.path()));
        }
        return exitDone;
    };
}

} // namespace paceline
