// `paceline supervise` is the process that supervises one run. It is hidden, because only the Launcher may start it.
//
// It inherits the run's lock, detaches itself, waits for the run's turn in the queue, and then drives the run to its
// end, through any automatic restarts.

#include "app/cli/commands/commands.h"
#include "core/control/queue.h"
#include "core/supervisor/supervisor.h"

#include <atomic>
#include <csignal>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace paceline {
namespace {

std::atomic<int> pendingSupervisorSignal = 0;

void catchSupervisorSignals() {
    for (const int number : {SIGTERM, SIGINT, SIGQUIT}) {
        std::signal(number, [](int received) { pendingSupervisorSignal = received; });
    }
    std::signal(SIGPIPE, SIG_IGN); // A broken connection to a host must give an error, and not end the process.
}

/// Returns the command for the last signal, only once. SIGQUIT kills the run, and the other signals let it save first.
std::optional<Command> takeSignalledCommand() {
    const int number = pendingSupervisorSignal.exchange(0);
    if (number == 0) {
        return std::nullopt;
    }
    return number == SIGQUIT ? Command::Kill : Command::Stop;
}

/// Goes on in a child process, and ends this one. The launcher waits only for the process that it started, so the
/// supervisor is then nobody's child.
void detachFromLauncher() {
    if (::fork() > 0) {
        ::_exit(0);
    }
}

/// The supervisor may hold SSH passwords, which must never be written to a core file. The hard limit stays as it is,
/// because only root could raise it again.
void disableCoreDumps() {
    rlimit limit{};
    ::getrlimit(RLIMIT_CORE, &limit);
    limit.rlim_cur = 0;
    ::setrlimit(RLIMIT_CORE, &limit);
}

} // namespace

Action superviseCommand(Arguments& arguments) {
    arguments.hide();
    const auto path = arguments.runName();
    return [=] {
        const RunDirectory run = RunDirectory::open(*path);
        // The lock must not pass on to the programs that the supervisor starts. The call fails if none was inherited.
        const bool hasLockDescriptor = ::fcntl(Launcher::lockDescriptor, F_SETFD, FD_CLOEXEC) == 0;
        if (!hasLockDescriptor || !run.isLocked()) {
            throw Failure(message("internal_command", "Paceline starts this command itself. Use run or resume."));
        }
        detachFromLauncher();
        catchSupervisorSignals();
        disableCoreDumps();

        Keyring keyring; // It outlives the attempts, so a restart needn't ask for passwords again.
        const Launcher launcher(QCoreApplication::applicationFilePath());
        bool hasAttemptToRun = awaitTurn(run, launcher, takeSignalledCommand);
        while (hasAttemptToRun) {
            hasAttemptToRun = Supervisor(run, keyring, takeSignalledCommand).run();
        }
        releaseDevices(run, launcher);
        return exitDone;
    };
}

} // namespace paceline
