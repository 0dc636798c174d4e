#pragma once

// Parses the names of devices and SSH hosts in an entry of `cluster.hosts`.

#include "core/base/message.h"
#include "core/training/balancing/core_division.h"

#include <QString>

#include <optional>

namespace paceline {

/// The device of one rank: cuda:N, cpu, or cpu:N or cpu:N-M to pin the rank to those cores.
struct DeviceName {
    std::optional<int> gpu;
    Cores cores; ///< Empty unless the rank is pinned.

    /// Throws a Failure that says what is allowed.
    static DeviceName parse(const QString& text);
    [[nodiscard]] QString text() const;
};

/// Where SSH logs in: an alias, or [user@]host[:port] with an IPv6 address in brackets.
struct SshTarget {
    QString user;
    QString host;
    std::optional<int> port;

    /// Throws a Failure that says what is allowed.
    static SshTarget parse(const QString& text);
};

} // namespace paceline
