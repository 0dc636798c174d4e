#pragma once

// Passes the environment variables in `workload.runtime.forward_env` from the user's shell to the ranks.
//
// Their values may be secrets such as HF_TOKEN, so only the names are ever stored. The values go from the launching
// process to the supervisor in its environment, and from there to each host's agent in a request.

#include "core/contract/supervisor_events.h"

#include <QProcessEnvironment>

namespace paceline {

/// Lists the variables of this process that the settings forward, with patterns such as WANDB_* expanded. A
/// fine-tune forwards HF_TOKEN too. Throws a Failure if the settings name a variable that isn't set.
QStringList namesToForward(const Settings& settings);

/// For a supervisor: reads the values of the variables that the attempt forwards to its ranks from its own environment.
/// Throws a Failure if one is missing.
Environment forwardedValues(const AttemptEvent& attempt);

/// A random id of the environment that this process has. A supervisor inherits the id of the process that launched it.
/// Equal ids therefore mean equal values, though the id reveals none of them.
QString environmentId();

/// Puts this process's values of the attempt's forwarded variables into the `environment` of a new supervisor. If this
/// process is itself the supervisor of a run that was launched from another shell, its values are withheld.
void passForwardedVariables(const AttemptEvent& attempt, QProcessEnvironment& environment);

/// Lists the HF_ and WANDB_ variables that this process has and that are not in `names`. Ranks on another host would
/// lack them, which deserves a warning.
QStringList libraryVariablesNotIn(const QStringList& names);

} // namespace paceline
