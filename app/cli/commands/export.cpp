#include "app/cli/common/commands.h"
#include "app/cli/common/output_guard.h"
#include "core/export/exports.h"
#include "core/runs/directory/run_index.h"
#include "core/support/wording.h"

#include <csignal>

namespace paceline {
namespace {

std::atomic<bool> exportInterrupted = false;
std::atomic<int> exportSignal = 0;

/// Lets the export clear its temporary files away. A second signal ends the program at once.
void interruptExport(int number) {
    std::signal(number, SIG_DFL);
    exportSignal = number;
    exportInterrupted = true;
}

} // namespace

Action exportCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Writes a run's metrics, timeline or weights for other tools."));
    const auto given = arguments.run();
    const auto kind = arguments.needed(
        "--as", Cli::tr("csv or tensorboard for the metrics, trace for the timeline, model for the weights"),
        {"csv", "trace", "tensorboard", "model"});
    const auto out = arguments.needed(
        "-o,--output",
        Cli::tr("The file to write, or for tensorboard the folder. A csv or trace that ends in .gz is compressed"));
    const auto steps = arguments.optional("--steps", Cli::tr("Only these steps, such as 100-200 or 5000-"));
    const auto checkpoint = arguments.checkpoint();
    const auto force = arguments.force();
    return [=] {
        if (!checkpoint->isEmpty() && *kind != "model") {
            throw Failure(message("bad_checkpoint", "--checkpoint chooses weights, so it goes with --as model."));
        }
        const ExportRequest request{findRun(*given), *out, steps->isEmpty() ? StepRange() : StepRange::parse(*steps),
                                    &exportInterrupted, *checkpoint};
        static const QMap<QString, OutputKind> fileKinds = {
            {"csv", OutputKind::Csv}, {"trace", OutputKind::Trace}, {"model", OutputKind::Model}};
        if (!*force && fileKinds.contains(*kind)) {
            requireApartFromRuns(request.run, *out);
            requireSameKind(*out, fileKinds[*kind]);
        }
        for (const int number : {SIGINT, SIGTERM}) {
            if (std::signal(number, interruptExport) == SIG_IGN) {
                std::signal(number, SIG_IGN);
            }
        }
        const auto write = *kind == "csv"     ? exportCsv
                           : *kind == "trace" ? exportTrace
                           : *kind == "model" ? exportModel
                                              : exportTensorBoard;
        try {
            const Exported exported = write(request);
            printLine(wording(exported.outcome));
            std::ranges::for_each(exported.cautions, [](const Message& text) { printError(wording(text)); });
        } catch (const Failure&) {
            if (exportInterrupted) {
                std::raise(exportSignal);
            }
            throw;
        }
        return exitDone;
    };
}

} // namespace paceline
