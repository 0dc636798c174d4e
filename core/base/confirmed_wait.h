#pragma once

// A wait for a collective that can be cancelled, and that never mistakes an aborted collective for a finished one.

#include <chrono>
#include <exception>
#include <thread>

namespace paceline {

/// Returns only once `work`, a c10d::Work, has really succeeded, and throws its error if it has failed.
/// `throwIfCancelled` is called again and again during the wait, and ends the wait by throwing.
///
/// Gloo's wait() blocks, and throws when its timeout is up. NCCL's wait() only orders CUDA streams: it returns at once,
/// and may not throw for a failure, so NCCL's work must be `polled`. NCCL also reports work as completed, with no
/// exception, once its group has been aborted. `throwIfCancelled` must therefore start throwing before any abort, and
/// is called once more after the work has completed.
template <typename Work, typename Check>
void confirmedWait(Work& work, bool polled, const Check& throwIfCancelled) {
    using namespace std::chrono_literals;
    while (!work.isCompleted()) {
        throwIfCancelled();
        try {
            if (polled) {
                std::this_thread::sleep_for(20us);
            } else {
                work.wait(20ms);
            }
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the work keeps a real failure for later
        }
    }
    if (const std::exception_ptr failure = work.exception()) {
        std::rethrow_exception(failure);
    }
    if (polled) {
        throwIfCancelled();
    }
    work.wait();
}

} // namespace paceline
