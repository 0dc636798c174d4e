#pragma once

// Works out which devices a run needs, and whether two runs need the same one. The queue orders runs by that.

#include "core/runfile/fields/cluster_names.h"
#include "core/runs/state/run_state.h"

namespace paceline {

/// One device that a run uses, or will use.
struct DeviceClaim {
    QString host = {}; ///< The host's name in the run's settings.
    /// Identifies the machine across runs, whatever name each gives it. It is empty for this machine.
    QString machine = {};
    std::optional<DeviceName> device = {}; ///< It has no value for `devices: auto`, which may take any device.

    /// Two GPU ranks overlap if they have the same GPU, and two pinned CPU ranks if they share a core. An unpinned CPU
    /// rank overlaps with every CPU rank on its machine.
    [[nodiscard]] bool overlaps(const DeviceClaim& other) const;
};

/// Lists the devices that runs claim. It contacts no host, and caches what the SSH configuration says of each target.
class DeviceClaims {
public:
    /// Returns the devices of the run's ranks. Before the run has ranks, it returns those that its settings name.
    QList<DeviceClaim> of(const RunState& state);

private:
    DeviceClaim claimOn(const Settings& settings, size_t hostIndex, const QString& device);
    QString machineOf(const QString& sshTarget, const QString& sshConfig);

    std::map<std::pair<QString, QString>, QString> machines_; ///< By SSH target and configuration file.
};

} // namespace paceline
