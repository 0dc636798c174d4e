#pragma once

// Which devices a run needs, and whether two runs need the same.

#include "core/runfile/fields/cluster_names.h"
#include "core/runs/state/run_state.h"

namespace paceline {

struct DeviceClaim {
    QString host;                     ///< Its name in the run.
    QString machine;                  ///< Empty for this one.
    std::optional<DeviceName> device; ///< Empty for `auto`, which may come to take any.

    /// A GPU is shared by its index, and pinned CPU ranks by their cores. An unpinned one shares with every CPU rank.
    [[nodiscard]] bool overlaps(const DeviceClaim& other) const;
};

/// Works out claims. It keeps what the SSH configuration says of each target, and contacts no host.
class DeviceClaims {
public:
    /// The devices of the run's ranks; before it has any, those that its settings name.
    QList<DeviceClaim> of(const RunState& state);

private:
    QString machineOf(const QString& target, const QString& sshConfig);

    std::map<std::pair<QString, QString>, QString> machines_;
};

} // namespace paceline
