#include "app/cli/commands.h"
#include "core/hosts/provisioning.h"
#include "core/support/wording.h"

namespace paceline {

namespace {

void install(Agent& agent) {
    agent.call("install", {}, {}, [](const QJsonObject& progress) {
        printLine(Cli::tr("Installing PyTorch: %1").arg(progress["line"].toString()));
    });
    const QJsonObject runtime = agent.call("runtime").fields;
    QString last;
    provideEngine(agent, runtime, [&](const Message& activity) {
        if (std::exchange(last, wording(activity)) != wording(activity)) {
            printLine(last);
        }
    });
    printLine(Cli::tr("PyTorch %1 and its engine are ready: %2")
                  .arg(runtime["torch"].toString(), runtime["python"].toString()));
}

} // namespace

Action runtimeCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Shows or makes the default PyTorch environment."));
    const auto verb = arguments.needed(
        "ACTION", Cli::tr("path prints its interpreter; install makes it, and builds its engine"), {"path", "install"});
    const auto host = arguments.optional("--host", Cli::tr("An SSH host, in place of this machine; not available yet"));
    return [=] {
        if (!host->isEmpty()) {
            throw Failure(message("not_available",
                                  "--host is not available in this release. Install PyTorch on the host, "
                                  "and set its python in the run file."));
        }
        try {
            const std::atomic<bool> cancelled = false;
            Agent agent({}, {}, cancelled);
            if (*verb == "install") {
                install(agent);
            } else {
                printLine(agent.call("runtime").fields["python"].toString());
            }
        } catch (const Failure& failure) {
            printError(wording(failure.reason()));
            return exitFailed;
        }
        return exitDone;
    };
}

} // namespace paceline
