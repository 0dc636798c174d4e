#pragma once

// Brings a run's snapshot of the user's code up to date when the run is resumed.

#include "core/journal/run_state.h"

namespace paceline {

enum class CodeChoice : uint8_t {
    Snapshot,    ///< The snapshot stays as it is, as on an automatic restart.
    Project,     ///< The project's files as they are now.
    LastTrained, ///< The snapshot with which the run last trained.
};

struct CodeUpdate {
    QStringList changed;        ///< The files that were changed, added or removed.
    std::vector<Message> notes; ///< For the user.
};

/// If any file differs, the old snapshot moves into the last attempt's folder. The caller holds the run's lock. Throws
/// a Failure.
CodeUpdate updateCode(const RunDirectory& run, const RunState& state, const QJsonObject& settings, CodeChoice choice);

} // namespace paceline
