#include "core/engine/common/stop_signals.h"

#include <atomic>
#include <csignal>
#include <unistd.h>

namespace paceline {
namespace {

std::atomic<bool> wasTerminated = false;
std::atomic<pid_t> rankProcess = 0;

void handleSigterm(int signalNumber) {
    if (::getpid() == rankProcess) {
        wasTerminated = true;
        return;
    }
    // A forked child has inherited the handler, and multiprocessing.Pool ends its workers with this signal.
    std::signal(signalNumber, SIG_DFL);
    std::raise(signalNumber);
}

} // namespace

void catchTermination() {
    rankProcess = ::getpid();
    struct sigaction action{};
    action.sa_handler = handleSigterm;
    action.sa_flags = SA_RESTART;
    ::sigaction(SIGTERM, &action, nullptr);
}

bool isStopRequested() {
    sigset_t pending;
    sigpending(&pending);
    return wasTerminated || sigismember(&pending, SIGUSR1) == 1;
}

} // namespace paceline
