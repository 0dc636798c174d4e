#include "app/cli/commands.h"
#include "core/journal/run_index.h"
#include "ui/report/html_report.h"

namespace paceline {

Action reportCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Writes a run's report as one HTML file."));
    const auto given = arguments.run();
    const auto out = arguments.needed("-o,--output", Cli::tr("The file to write, ending in .html"));
    return [=] {
        writeReport(RunData::load(findRun(*given)), *out);
        printLine(Cli::tr("Wrote %1").arg(*out));
        return exitDone;
    };
}

} // namespace paceline
