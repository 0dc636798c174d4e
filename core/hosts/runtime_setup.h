#pragma once

// What `paceline runtime install` does: it gives a host a PyTorch environment and the engine, without root.

#include "core/hosts/provisioning.h"

namespace paceline {

/// Prepares the host's runtime, and returns its description. Throws a Failure.
///
/// If `host.python` is set, that environment is used. Otherwise this machine gets Paceline's pinned environment, and an
/// SSH host gets one with this machine's PyTorch version, unless it has one of the same minor version already. If the
/// engine has to be built and the host lacks a compiler or Python's headers, those are installed too.
RuntimeFacts installRuntime(const HostSpec& host, const Access& access, const OnActivity& onActivity);

/// Cuts a version such as 2.8.1+cu128 down to 2.8.
inline QString minorVersion(const QString& version) {
    return version.section('.', 0, 1);
}

} // namespace paceline
