#include "app/cli/common/commands.h"
#include "core/control/queue.h"
#include "core/supervisor/supervisor.h"

#include <csignal>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace paceline {

namespace {

std::atomic<int> lastSignal = 0;

std::optional<Command> signalledCommand() {
    const int number = lastSignal.exchange(0);
    return number == 0 ? std::nullopt : std::optional(number == SIGQUIT ? Command::Kill : Command::Stop);
}

} // namespace

Action superviseCommand(Arguments& arguments) {
    arguments.hide();
    const auto path = arguments.run();
    return [=] {
        const RunDirectory run = RunDirectory::open(*path);
        if (::fcntl(Launcher::lockDescriptor, F_SETFD, FD_CLOEXEC) != 0 || !run.isLocked()) {
            throw Failure(message("internal_command", "Paceline starts this command itself. Use run or resume."));
        }
        // The launcher waits for the first process only, so this one becomes nobody's child.
        if (::fork() > 0) {
            ::_exit(0);
        }
        for (const int number : {SIGTERM, SIGINT, SIGQUIT}) {
            std::signal(number, [](int received) { lastSignal = received; });
        }
        std::signal(SIGPIPE, SIG_IGN);
        // It may come to hold passwords, which no core file is to have. Only root could raise the hard limit.
        rlimit core{};
        ::getrlimit(RLIMIT_CORE, &core);
        core.rlim_cur = 0;
        ::setrlimit(RLIMIT_CORE, &core);
        Keyring keyring;
        const Launcher launcher(QCoreApplication::applicationFilePath());
        for (bool again = awaitTurn(run, launcher, signalledCommand); again;) {
            again = Supervisor(run, keyring, signalledCommand).run();
        }
        passTurn(run, launcher);
        return exitDone;
    };
}

} // namespace paceline
