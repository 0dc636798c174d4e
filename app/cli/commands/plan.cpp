#include "app/cli/common/commands.h"
#include "app/cli/common/progress.h"
#include "app/cli/common/prompt.h"
#include "core/export/plan_json.h"
#include "core/preflight/preflight.h"
#include "core/runfile/fields/field.h"
#include "core/support/wording.h"
#include "ui/figures/plan_figures.h"

#include <csignal>
#include <iostream>

namespace paceline {
namespace {

void printPlan(const PlannedRun& run) {
    for (Table table : {PlanFigures::layers(run), PlanFigures::ranks(run)}) {
        std::ranges::for_each(table.headings, [](QString& heading) { heading = heading.toUpper(); });
        printTable(QList<QStringList>{table.headings} + table.rows);
        printLine({});
    }
    printLine(PlanFigures::setUp(run));
    printLine(PlanFigures::prediction(run));
    printLine(PlanFigures::basis(run));
    if (!run.measured) {
        printLine(Cli::tr("Add --measure to time them now, and to predict the speed."));
    }
}

/// Null, after saying why, if the ranks didn't get that far.
std::shared_ptr<const PlanBasis> survey(const RunConfig& config, bool install) {
    catchInterrupts();
    std::signal(SIGPIPE, SIG_IGN);
    try {
        const Preflight found = Preflight::run(
            config, {install, askUser, wasInterrupted, [](const Message& text) { printError(wording(text)); }, true});
        for (const Finding& finding : found.findings) {
            if (finding.level == Finding::Level::Error) {
                printError(wording(Incident{{}, {}, finding.host, finding.text}.located()).trimmed());
            }
            if (finding.text.code == "workload_error" || finding.text.code == "not_copied") {
                printError(indented(finding.log));
            }
        }
        return found.basis;
    } catch (const Cancelled&) {
        printError(Cli::tr("The measurement was stopped."));
    }
    return nullptr;
}

} // namespace

Action planCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Prints where each layer runs, each rank's memory, and the predicted idle share."));
    const auto file = arguments.runFile();
    const auto overrides = arguments.overrides();
    const auto json = arguments.flag("--json", Cli::tr("Prints the whole execution plan as JSON"));
    const auto measure = arguments.flag("--measure", Cli::tr("Times the layers on the hosts, and predicts the speed"));
    const auto install = arguments.install();
    return [=] {
        const RunConfig config = readRunConfig(readRunFile(*file).text, *file, *overrides);
        if (!printProblems(config.problems, *file)) {
            return exitBadInput;
        }
        if (workloadKind(config.settings) == WorkloadKind::Script) {
            throw Failure(
                message("no_plan", "A script divides its work itself, so it has no plan. Use a Python workload."));
        }
        std::shared_ptr<const PlannedRun> run = config.planned;
        if (!run && !*measure) {
            printError(Cli::tr("Only the hosts can tell the layers or the devices, so they are measured."));
        }
        if (!run || *measure) {
            const std::shared_ptr<const PlanBasis> basis = survey(config, *install);
            if (!basis) {
                return exitFailed;
            }
            run = std::make_shared<PlannedRun>(config.settings, *basis);
            std::ranges::for_each(run->forecast.warnings(run->plan),
                                  [](const Message& text) { printError(wording(text)); });
        }
        *json ? writePlanJson(*run, std::cout) : printPlan(*run);
        return exitDone;
    };
}

} // namespace paceline
