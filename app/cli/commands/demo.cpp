#include "app/cli/common/commands.h"
#include "app/cli/common/progress.h"
#include "core/runfile/editing/examples.h"
#include "ui/report/report.h"

namespace paceline {

Action demoCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Trains a small net on three CPU ranks of this machine, and writes its report."));
    const auto overrides = arguments.overrides();
    const auto out =
        arguments.optional("--out", Cli::tr("The run's directory; by default a new one in output.dir"), "FOLDER");
    return [=] {
        const QString file = ownExample(demoFileName);
        const RunConfig config = readRunConfig(readRunFile(file).text, file, *overrides);
        if (!printProblems(config.problems, file)) {
            if (std::ranges::count(config.problems, QString("workload.dataset.root"), &Problem::key) > 0) {
                printError(Cli::tr("The demo needs Fashion-MNIST. Install the package dataset-fashion-mnist, or name a "
                                   "folder that has its files: --set workload.dataset.root=FOLDER"));
            }
            return exitBadInput;
        }
        printLine(Cli::tr("Run file: %1").arg(file));
        catchInterrupts();
        const RunDirectory run = ownLauncher().start(config, *out, {});
        const int status = afterLaunch(run, false);
        if (status == exitDone) {
            const QString report = run.path() + "/report.html";
            writeReport({run}, report);
            printLine(Cli::tr("Wrote %1").arg(report));
        }
        return status;
    };
}

} // namespace paceline
