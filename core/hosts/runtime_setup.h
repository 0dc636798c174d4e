#pragma once

#include "core/hosts/provisioning.h"

namespace paceline {

/// Gives a host a PyTorch environment and its engine, without root, and returns the environment's facts.
///
/// This machine gets Paceline's pinned environment. An SSH host keeps one that it has, if that is of this machine's
/// minor version or `entry` names it; else it gets one of this machine's version. A compiler and Python's headers are
/// fetched if the engine has to be built without them.
QJsonObject installRuntime(const QJsonObject& entry, const Access& access, const OnActivity& onActivity);

/// 2.8 of 2.8.1+cu128.
inline QString minorVersion(const QJsonValue& version) {
    return version.toString().section('.', 0, 1);
}

} // namespace paceline
