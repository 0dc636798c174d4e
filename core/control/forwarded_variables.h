#pragma once

// workload.runtime.forward_env. Only the names are stored. The values pass from the launching process to the supervisor
// in its environment, and from there to each host's agent in a request.

#include <QJsonObject>
#include <QProcessEnvironment>

namespace paceline {

/// The variables of this process that the settings forward. Throws a Failure if one that they name isn't set.
QStringList namesToForward(const QJsonObject& settings);

/// In a supervisor, the values for the attempt that `request` journalled. Throws a Failure if it lacks one.
QJsonObject forwardedValues(const QJsonObject& request);
QStringList forwardedNames(const QJsonObject& request);

/// Tells this process's environment from that of other launches, and tells nothing of its values.
QString environmentId();

/// Gives a new supervisor this process's values; but none if this is the supervisor of a run from another shell.
void passForwarded(const QJsonObject& request, QProcessEnvironment& environment);

/// The HF_ and WANDB_ variables of this process that are not among `there`.
QStringList variablesOnlyHere(const QStringList& there);

} // namespace paceline
