#include "core/engine/common/stop_signals.h"

#include <atomic>
#include <csignal>
#include <unistd.h>

namespace paceline {
namespace {

std::atomic<bool> wasTerminated = false;
std::atomic<pid_t> rankProcess = 0;

void noteTermination(int number) {
    if (::getpid() == rankProcess) {
        wasTerminated = true;
        return;
    }
    // A forked child has inherited the handler, and multiprocessing.Pool ends its workers with this signal.
    std::signal(number, SIG_DFL);
    std::raise(number);
}

} // namespace

void catchTermination() {
    rankProcess = ::getpid();
    struct sigaction action{};
    action.sa_handler = noteTermination;
    action.sa_flags = SA_RESTART;
    ::sigaction(SIGTERM, &action, nullptr);
}

bool isStopRequested() {
    sigset_t pending;
    sigpending(&pending);
    return wasTerminated || sigismember(&pending, SIGUSR1) == 1;
}

} // namespace paceline
