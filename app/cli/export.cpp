#include "app/cli/commands.h"
#include "core/analysis/exports.h"
#include "core/journal/run_data.h"
#include "core/journal/run_index.h"
#include "core/support/wording.h"

namespace paceline {

Action exportCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Writes a run's metrics or weights for other tools."));
    const auto given = arguments.run();
    const auto kind = arguments.needed("--as", Cli::tr("csv for the metrics, model for the weights"),
                                       {"csv", "model", "trace", "tensorboard"});
    const auto out = arguments.needed("-o,--output", Cli::tr("The file to write"));
    return [=] {
        const RunDirectory run = findRun(*given);
        if (*kind == "csv") {
            exportCsv(run, *out);
            printLine(Cli::tr("Wrote %1").arg(*out));
        } else if (*kind == "model") {
            const auto [step, format, damage] = exportModel(run, *out);
            std::ranges::for_each(damage, [](const Message& text) { printError(wording(text)); });
            printLine(Cli::tr("Wrote the weights of step %1 to %2, in the format %3")
                          .arg(QString::number(step), *out, format));
            if (const qint64 reached = RunData::load(run).state().step; reached > step) {
                printError(Cli::tr("The run has reached step %1, but has no good checkpoint from then.").arg(reached));
            }
        } else {
            throw Failure(
                message("not_available", "%1 is not available in this release. Use %2.").arg(*kind).arg("csv, model"));
        }
        return exitDone;
    };
}

} // namespace paceline
