#pragma once

// The failures and warnings of a run, as readers of its journals see them.

#include "core/contract/supervisor_events.h"

namespace paceline {

/// An IncidentEvent that has been read from a journal, with when it happened and whether it is over.
struct Incident : IncidentEvent {
    int attempt = 0;
    double seconds = 0;    ///< When it was reported, on the run's clock.
    bool resolved = false; ///< The problem is over, as when a lost connection has come back.
};

/// Puts "Host NAME: " before `text`, unless `host` is empty.
Message messageAboutHost(const QString& host, const Message& text);

/// The incident's message, after the rank and host that it is about: "Rank 1 on gpu-box: ...".
Message locatedMessage(const IncidentEvent& incident);

} // namespace paceline
