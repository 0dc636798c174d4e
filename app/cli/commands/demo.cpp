// `paceline demo` trains the bundled Fashion-MNIST example on this machine, and writes its report.

#include "app/cli/commands/commands.h"
#include "app/cli/common/follow_run.h"
#include "app/cli/common/interrupts.h"
#include "core/runfile/editing/examples.h"
#include "ui/report/report.h"

namespace paceline {

Action demoCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Trains a small net on three CPU ranks of this machine, and writes its report."));
    const auto overrides = arguments.overrides();
    const auto directory = arguments.runDirectory();
    return [=] {
        const QString file = userCopyOfExample(demoFileName);
        const RunConfig config = readRunConfig(readRunFile(file).text, file, *overrides);
        printProblems(config.problems, file);
        if (!config.isValid()) {
            const bool lacksData =
                std::ranges::count(config.problems, QString("workload.dataset.root"), &Problem::key) > 0;
            if (lacksData) {
                printError(Cli::tr("The demo needs Fashion-MNIST. Install the package dataset-fashion-mnist, or name a "
                                   "folder that has its files: --set workload.dataset.root=FOLDER"));
            }
            return exitBadInput;
        }
        printLine(Cli::tr("Run file: %1").arg(file));
        catchInterrupts();
        const RunDirectory run = makeLauncher().start(config, *directory);
        const int status = followOrDetach(run, /*detach=*/false);
        if (status == exitDone) {
            const QString report = run.path() + "/report.html";
            writeReport({run}, report);
            printLine(Cli::tr("Wrote %1").arg(report));
        }
        return status;
    };
}

} // namespace paceline
