#include "ui/report/report.h"

#include "app/cli/common/output_guard.h"
#include "app/cli/common/run_choice.h"
#include "core/export/exports.h"

namespace paceline {

Action reportCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Writes the report of a run, or a comparison of several, as HTML, PDF or Markdown."));
    const RunChoice choice(arguments);
    const auto out = arguments.needed("-o,--output", Cli::tr("The file to write, ending in .html, .pdf or .md"));
    const auto force = arguments.force();
    return [=] {
        const std::vector<RunDirectory> runs = choice.runs();
        std::ranges::for_each(runs, [&](const RunDirectory& run) { requireApartFromRuns(run, *out); });
        if (!*force) {
            requireSameKind(*out, OutputKind::Report);
        }
        writeReport({runs.begin(), runs.end()}, *out);
        printLine(Cli::tr("Wrote %1").arg(*out));
        return exitDone;
    };
}

} // namespace paceline
