#include "app/cli/common/commands.h"
#include "app/cli/common/progress.h"

namespace paceline {

Action runCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Trains what a run file describes. Ctrl-C saves and stops."));
    const auto file = arguments.runFile();
    const auto overrides = arguments.overrides();
    const auto out =
        arguments.optional("--out", Cli::tr("The run's directory; by default a new one in output.dir"), "FOLDER");
    const auto detach = arguments.flag("--detach", Cli::tr("Prints the run's directory and returns"));
    const auto install = arguments.install();
    const auto queue = arguments.queue();
    return [=] {
        const RunConfig config = readRunConfig(readRunFile(*file).text, *file, *overrides);
        if (!printProblems(config.problems, *file)) {
            return exitBadInput;
        }
        catchInterrupts();
        return afterLaunch(ownLauncher().start(config, *out, {.installPackages = *install, .queued = *queue}), *detach);
    };
}

} // namespace paceline
