#include "app/cli/common/one_host.h"
#include "core/hosts/runtime_setup.h"
#include "core/support/wording.h"

#include <QJsonArray>

namespace paceline {
namespace {

void install(const QJsonObject& entry, const Access& access) {
    QString last;
    const QJsonObject runtime = installRuntime(entry, access, [&](const Message& activity) {
        if (std::exchange(last, wording(activity)) != wording(activity)) {
            printLine(last);
        }
    });
    printLine(Cli::tr("PyTorch %1 and its engine are ready: %2")
                  .arg(runtime["torch"].toString(), runtime["python"].toString()));
}

void listEnvironments(Agent& agent) {
    QList<QStringList> rows = {{Cli::tr("PYTORCH"), Cli::tr("PYTHON")}};
    for (const QJsonValue found : agent.call("environments").fields["environments"].toArray()) {
        rows.append({found["torch"].toString(), found["python"].toString()});
    }
    rows.size() > 1
        ? printTable(rows)
        : printLine(Cli::tr("No PyTorch was found in the usual places. Set the host's python, or use install."));
}

} // namespace

Action runtimeCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Shows or makes a host's default PyTorch environment."));
    const auto verb = arguments.needed(
        "ACTION",
        Cli::tr("path prints its interpreter; install makes it and its engine; list shows all that are there"),
        {"path", "install", "list"});
    const OneHost host(arguments);
    const auto python =
        arguments.optional("--python", Cli::tr("With install: an interpreter that has PyTorch already"), "PATH");
    return [=] {
        return host.with([&](QJsonObject entry, const Access& access) {
            if (!python->isEmpty()) {
                entry["python"] = *python;
            }
            if (*verb == "install") {
                install(entry, access);
            } else if (Agent agent(entry, access, Agent::Purpose::Look); *verb == "list") {
                listEnvironments(agent);
            } else {
                printLine(agent.call("runtime", {{"python", *python}}).fields["python"].toString());
            }
        });
    };
}

} // namespace paceline
