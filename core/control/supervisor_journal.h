#pragma once

#include "core/runs/state/run_state.h"
#include "core/support/json_codec.h"

#include <mutex>

namespace paceline {

/// Appends events to a run's `supervisor.journal`. Only the process that holds the run's lock may have one, but
/// it may use it from any thread.
class SupervisorJournal {
public:
    /// `clockOrigin` is the Unix time at which the run's clock read zero.
    SupervisorJournal(const RunDirectory& run, double clockOrigin);

    /// Writes one of the events of core/contract/supervisor_events.h, stamped with the time on the run's clock.
    template <Tagged Body>
    void add(const Body& event) {
        append(Body::type, toJson(event));
    }

    [[nodiscard]] double clockOrigin() const { return clockOrigin_; }

private:
    void append(std::string_view type, QJsonObject event);

    std::mutex mutex_;
    JournalAppender file_;
    double clockOrigin_;
};

} // namespace paceline
