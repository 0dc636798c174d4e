#include "app/cli/common/interrupts.h"

#include <algorithm>
#include <atomic>
#include <csignal>

namespace paceline {
namespace {

std::atomic<int> caughtInterrupts = 0;

} // namespace

void catchInterrupts() {
    std::signal(SIGINT, [](int) { ++caughtInterrupts; });
    std::signal(SIGTERM, [](int) { caughtInterrupts = std::max(1, caughtInterrupts.load()); });
}

int interruptCount() {
    return caughtInterrupts;
}

} // namespace paceline
