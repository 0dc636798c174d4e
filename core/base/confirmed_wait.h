#pragma once

#include <chrono>
#include <exception>
#include <thread>

namespace paceline {

/// Returns only once `work`, a c10d::Work, has really succeeded. `check` is called between slices of the wait, and
/// ends it by throwing.
///
/// Gloo's wait() blocks, and throws when its time is up. NCCL's only orders streams: it returns at once, and may not
/// throw for a failure. That one is `polled`. Its work also counts as completed, with no exception, once its group has
/// been aborted; so `check` must throw from before any abort on, and has the last word.
template <typename Work, typename Check>
void confirmedWait(Work& work, bool polled, const Check& check) {
    using namespace std::chrono_literals;
    while (!work.isCompleted()) {
        check();
        try {
            polled ? std::this_thread::sleep_for(20us) : static_cast<void>(work.wait(20ms));
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): a failure stays with the work
        }
    }
    if (const std::exception_ptr failure = work.exception()) {
        std::rethrow_exception(failure);
    }
    if (polled) {
        check();
    }
    work.wait();
}

} // namespace paceline
