// `paceline report` writes a self-contained report with the metrics and charts of one run, or a comparison of several.

#include "ui/report/report.h"

#include "app/cli/commands/commands.h"
#include "app/cli/common/output_guard.h"
#include "app/cli/common/run_choice.h"
#include "core/export/exports.h"

namespace paceline {

Action reportCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Writes the report of a run, or a comparison of several, as HTML, PDF or Markdown."));
    const RunChoice choice(arguments);
    const auto output = arguments.required("-o,--output", Cli::tr("The file to write, ending in .html, .pdf or .md"));
    const auto force = arguments.forceFlag();
    return [=] {
        const std::vector<RunDirectory> runs = choice.runs();
        for (const RunDirectory& run : runs) {
            requireApartFromRuns(run, *output);
        }
        if (!*force) {
            requireSameKind(*output, OutputKind::Report);
        }
        writeReport({runs.begin(), runs.end()}, *output);
        printLine(Cli::tr("Wrote %1").arg(*output));
        return exitDone;
    };
}

} // namespace paceline
