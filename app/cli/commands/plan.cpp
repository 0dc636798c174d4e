// `paceline plan` prints how a model would be spread over its ranks, without training it.
//
// For a built-in model on named devices, validation has already made the plan from estimated costs. Otherwise, or with
// --measure, a preflight first profiles the layers on the hosts.

#include "app/cli/commands/commands.h"
#include "app/cli/common/interrupts.h"
#include "app/cli/common/login_prompt.h"
#include "core/export/plan_json.h"
#include "core/preflight/preflight.h"
#include "core/support/wording.h"
#include "ui/figures/plan_figures.h"

#include <csignal>
#include <iostream>

namespace paceline {
namespace {

void printPlanTable(const Table& table) {
    QStringList headings;
    for (const QString& heading : table.headings) {
        headings << heading.toUpper();
    }
    printTable(QList<QStringList>{headings} + table.rows);
    printLine({});
}

void printPlan(const PlannedRun& run) {
    printPlanTable(PlanFigures::layers(run));
    printPlanTable(PlanFigures::ranks(run));
    printLine(PlanFigures::setUpText(run));
    printLine(PlanFigures::prediction(run));
    printLine(PlanFigures::basis(run));
    if (!run.measured) {
        printLine(Cli::tr("Add --measure to time them now, and to predict the speed."));
    }
}

void printProfilingErrors(const QList<Finding>& findings) {
    for (const Finding& finding : findings) {
        if (finding.level == Finding::Level::Error) {
            printError(wording(messageAboutHost(finding.host, finding.text)).trimmed());
        }
        const bool logHasTraceback = finding.text.code == "workload_error" || finding.text.code == "not_copied";
        if (logHasTraceback) {
            printError(indented(finding.log));
        }
    }
}

/// Profiles the layers on the hosts. If that fails or is interrupted, it says why, and returns null.
std::shared_ptr<const PlanBasis> profileLayersOnHosts(const RunConfig& config, bool installPackages) {
    catchInterrupts();
    std::signal(SIGPIPE, SIG_IGN); // The trial talks to the hosts from this process, and a connection may break.
    const Preflight::Options options{.installPackages = installPackages,
                                     .ask = askUser,
                                     .isCancelled = wasInterrupted,
                                     .onActivity = [](const Message& text) { printError(wording(text)); },
                                     .profilesLayers = true};
    try {
        const Preflight preflight = Preflight::run(config, options);
        printProfilingErrors(preflight.findings);
        return preflight.basis;
    } catch (const Cancelled&) {
        printError(Cli::tr("The measurement was stopped."));
        return nullptr;
    }
}

/// The result is null if the layers had to be profiled, and that failed.
std::shared_ptr<const PlannedRun> obtainPlan(const RunConfig& config, bool mustMeasure, bool installPackages) {
    if (!mustMeasure) {
        if (config.planned) {
            return config.planned;
        }
        printError(Cli::tr("Only the hosts can tell the layers or the devices, so they are measured."));
    }
    const std::shared_ptr<const PlanBasis> basis = profileLayersOnHosts(config, installPackages);
    if (!basis) {
        return nullptr;
    }
    auto run = std::make_shared<const PlannedRun>(config.settings, *basis);
    for (const Message& warning : run->forecast.warnings(run->plan)) {
        printError(wording(warning));
    }
    return run;
}

} // namespace

Action planCommand(Arguments& arguments) {
    arguments.describe(Cli::tr(
        "Prints the model-parallel plan: where each layer runs, each rank's memory, and the predicted idle time."));
    const auto file = arguments.runFile();
    const auto overrides = arguments.overrides();
    const auto json = arguments.flag("--json", Cli::tr("Prints the whole execution plan as JSON"));
    const auto measure =
        arguments.flag("--measure", Cli::tr("Profiles the layers on the hosts, and predicts the speed"));
    const auto install = arguments.installFlag();
    return [=] {
        const RunConfig config = readRunConfig(readRunFile(*file).text, *file, *overrides);
        printProblems(config.problems, *file);
        if (!config.isValid()) {
            return exitBadInput;
        }
        if (!config.settings.workloadTraits().usesEngine) {
            throw Failure(
                message("no_plan", "A script divides its work itself, so it has no plan. Use a Python workload."));
        }
        const std::shared_ptr<const PlannedRun> run = obtainPlan(config, *measure, *install);
        if (!run) {
            return exitFailed;
        }
        if (*json) {
            writePlanJson(*run, std::cout);
        } else {
            printPlan(*run);
        }
        return exitDone;
    };
}

} // namespace paceline
