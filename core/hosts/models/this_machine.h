#pragma once

// Runs Paceline's Python programs on the user's own machine, which may be no host of the run, and may lack PyTorch.

#include "core/hosts/provisioning.h"

namespace paceline {

/// Returns an interpreter of this machine that has the `requirements`. It is the one that ranks would use here, or else
/// any. A missing package is the Failure `packages_missing`, unless `installsPackages` is set.
Interpreter provideLocalInterpreter(Agent& localAgent, const Settings& settings, const QStringList& requirements,
                                    bool installsPackages, const OnActivity& onActivity);

/// The run's first host that is this machine. If it has none, the result has the default of each setting.
HostSpec thisMachineIn(const Settings& settings);

} // namespace paceline
