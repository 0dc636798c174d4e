// `paceline check` runs a preflight: a short trial of a run file on its hosts. It prints what was found on each host,
// and the predicted speed under each policy.

#include "app/cli/commands/commands.h"
#include "app/cli/common/interrupts.h"
#include "app/cli/common/login_prompt.h"
#include "core/preflight/preflight.h"
#include "core/runs/summary/summary.h"
#include "core/support/number_text.h"
#include "core/support/wording.h"

#include <csignal>

namespace paceline {
namespace {

void printFindings(const QList<Finding>& findings) {
    QList<QStringList> rows = {{Cli::tr("HOST"), Cli::tr("CHECK"), Cli::tr("RESULT"), {}}};
    for (const Finding& finding : findings) {
        const QString host = finding.host.isEmpty() ? Cli::tr("(all)") : finding.host;
        rows.append({host, topicText(finding.topic), levelText(finding.level), wording(finding.text).trimmed()});
    }
    printTable(rows);
    for (const Finding& finding : findings) {
        if (!finding.log.trimmed().isEmpty()) {
            printLine(Cli::tr("\nThe end of the rank's log on %1:\n%2").arg(finding.host, indented(finding.log)));
        }
    }
}

void printForecasts(const QList<Forecast>& forecasts) {
    QList<QStringList> rows = {{Cli::tr("PREDICTED"), Cli::tr("SAMPLES/S"), Cli::tr("LOCAL STEPS"), {}}};
    for (const Forecast& forecast : forecasts) {
        rows.append({wording(forecast.label), throughputText(forecast.samplesPerSecond), countText(forecast.localSteps),
                     forecast.chosen ? Cli::tr("these settings") : QString()});
    }
    printTable(rows);
}

void printPreflight(const Preflight& preflight) {
    printFindings(preflight.findings);
    printLine({});
    if (!preflight.forecasts.isEmpty()) {
        printForecasts(preflight.forecasts);
        printLine({});
    }
    if (preflight.advice) {
        printLine(wording(*preflight.advice));
    }
    printLine(preflight.passed() ? Cli::tr("The check passed.")
                                 : Cli::tr("The check failed. What depends on the failures was not checked."));
}

/// Says why the check has no result. With --json, a program still gets a report, with the reason as its only finding.
void printMissingResult(const Message& reason, bool asJson) {
    printError(wording(reason));
    if (asJson) {
        const Finding finding{.topic = Finding::Topic::Workload, .text = reason, .level = Finding::Level::Error};
        printJson(QJsonDocument(Preflight{.findings = {finding}}.toJson()));
    }
}

} // namespace

Action checkCommand(Arguments& arguments) {
    arguments.describe(
        Cli::tr("Runs a short trial of a run file on its hosts, and predicts its speed under each policy."));
    const auto file = arguments.runFile();
    const auto overrides = arguments.overrides();
    const auto json = arguments.jsonFlag();
    const auto install = arguments.installFlag();
    return [=] {
        const RunConfig config = readRunConfig(readRunFile(*file).text, *file, *overrides);
        printProblems(config.problems, *file);
        if (!config.isValid()) {
            printMissingResult(
                message("invalid", "The run file has problems, so no host was contacted. See 'paceline validate'."),
                *json);
            return exitBadInput;
        }
        catchInterrupts();
        std::signal(SIGPIPE, SIG_IGN); // The trial talks to the hosts from this process, and a connection may break.
        const Preflight::Options options{.installPackages = *install,
                                         .ask = askUser,
                                         .isCancelled = wasInterrupted,
                                         .onActivity = [](const Message& text) { printError(wording(text)); }};
        try {
            const Preflight preflight = Preflight::run(config, options);
            if (*json) {
                printJson(QJsonDocument(preflight.toJson()));
            } else {
                printPreflight(preflight);
            }
            return preflight.passed() ? exitDone : exitFailed;
        } catch (const Cancelled&) {
            printMissingResult(message("cancelled", "The check was stopped."), *json);
            return exitFailed;
        }
    };
}

} // namespace paceline
