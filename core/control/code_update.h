#pragma once

// Brings a run's snapshot of the user's code up to date when the run is resumed.

#include "core/runs/state/run_state.h"
#include "core/snapshot/snapshot.h"

namespace paceline {

enum class CodeChoice : uint8_t {
    Snapshot,    ///< The snapshot stays as it is, as on an automatic restart.
    Project,     ///< The project's files as they are now.
    LastTrained, ///< The snapshot with which the run last trained.
};

struct CodeUpdate {
    QStringList changed;        ///< The files that were changed, added or removed.
    std::vector<Message> notes; ///< For the user.
    std::optional<Message> leftOut = {};
    std::optional<QStringList> dataLinks = {}; ///< Empty if the project was not read.
};

/// Gives a new run its snapshot.
CodeUpdate takeFirstCode(const RunDirectory& run, const Snapshot& snapshot);

/// The settings with the module folders that the run began with, to which its snapshot and working folders belong.
QJsonObject withOwnModuleFolders(QJsonObject settings, const RunState& state);

/// If any file differs, the old snapshot moves into the last attempt's folder. The caller holds the run's lock. Throws
/// a Failure.
CodeUpdate updateCode(const RunDirectory& run, const RunState& state, const QJsonObject& settings, CodeChoice choice);

} // namespace paceline
