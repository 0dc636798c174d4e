// `paceline runtime` shows or installs the Python environment with PyTorch in which a host's ranks run.

#include "app/cli/commands/commands.h"
#include "app/cli/common/host_options.h"
#include "core/hosts/runtime_setup.h"
#include "core/support/wording.h"

namespace paceline {
namespace {

void installRuntimeAndReport(const HostSpec& host, const Access& access) {
    QString lastActivity;
    const auto printIfNew = [&](const Message& activity) {
        const QString text = wording(activity);
        if (text != lastActivity) {
            printLine(text);
            lastActivity = text;
        }
    };
    const RuntimeFacts runtime = installRuntime(host, access, printIfNew);
    printLine(Cli::tr("PyTorch %1 and its engine are ready: %2").arg(runtime.torch, runtime.python));
}

void printTorchEnvironments(const HostSpec& host, const Access& access) {
    Agent agent(host, access, Agent::MissingWorkdir::Refuse);
    const std::vector<FoundEnvironment> environments = agent.call(FindEnvironmentsRequest{}).environments;
    if (environments.empty()) {
        printLine(Cli::tr("No PyTorch was found in the usual places. Set the host's python, or use install."));
        return;
    }
    QList<QStringList> rows = {{Cli::tr("PYTORCH"), Cli::tr("PYTHON")}};
    for (const FoundEnvironment& environment : environments) {
        rows.append({environment.torch, environment.python});
    }
    printTable(rows);
}

void printInterpreterPath(const HostSpec& host, const Access& access) {
    Agent agent(host, access, Agent::MissingWorkdir::Refuse);
    printLine(agent.call(RuntimeRequest{.python = host.python}).python);
}

} // namespace

Action runtimeCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Shows or installs a host's default PyTorch environment."));
    const auto action =
        arguments.required("ACTION",
                           Cli::tr("path prints the environment's interpreter; install creates the "
                                   "environment and builds the engine; list shows all environments with PyTorch"),
                           {"path", "install", "list"});
    const HostOptions hostOptions(arguments);
    const auto python =
        arguments.optional("--python", Cli::tr("With install: an interpreter that has PyTorch already"), "PATH");
    return [=] {
        return hostOptions.runOnHost([&](HostSpec host, const Access& access) {
            host.python = *python;
            if (*action == "install") {
                installRuntimeAndReport(host, access);
            } else if (*action == "list") {
                printTorchEnvironments(host, access);
            } else {
                printInterpreterPath(host, access);
            }
        });
    };
}

} // namespace paceline
