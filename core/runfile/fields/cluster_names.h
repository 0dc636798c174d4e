#pragma once

// The small languages inside a host's entry. Each parser throws a Failure that says what is allowed.

#include "core/runfile/yaml/problem.h"
#include "core/training/balancing/core_division.h"

#include <QJsonObject>

#include <optional>

namespace paceline {

/// cuda:N, cpu, cpu:N or cpu:N-M.
struct DeviceName {
    std::optional<int> gpu;
    Cores cores; ///< Empty unless pinned.

    static DeviceName parse(const QString& text);
    [[nodiscard]] QString text() const;
};

/// An alias, or [user@]host[:port] with an IPv6 address in brackets.
struct SshTarget {
    QString user;
    QString host;
    std::optional<int> port;

    static SshTarget parse(const QString& text);
};

/// N, if ddp.mode is solo-N.
std::optional<int> soloRank(const QJsonObject& settings);

/// When the ranks' shares follow their measured speeds: always, each_epoch or never.
QString rebalancingOf(const QJsonObject& settings);

/// The rules that need every rank's device. With `devices: auto` they can be applied only at launch.
/// `ranksPerReplica` is a replica's count of ranks; 0 if the settings don't work out.
Problems checkRanks(const QJsonObject& settings, QList<DeviceName> devices, qsizetype ranksPerReplica);

} // namespace paceline
