#pragma once

// Gets a host what its ranks need. Paths on the host are relative to Paceline's folder there.

#include "core/hosts/agent.h"

#include <filesystem>

namespace paceline {

using OnActivity = std::function<void(const Message&)>;

/// Gives the environment that `runtime` describes its engine: the one it has, else a copy of this machine's build if
/// that matches and imports there, else one built on the host.
void provideEngine(Agent& agent, const QJsonObject& runtime, const OnActivity& onActivity);

/// Copies the IDX files of `folder` unless the host has them, and returns their folder there.
QString provideData(Agent& agent, const QString& folder, const OnActivity& onActivity);

/// The file appears on the host whole and verified, or not at all.
void putFile(Agent& agent, const QString& from, const QString& to, const OnActivity& onActivity = {});

/// Likewise from the host. False if it has no such file.
bool getFile(Agent& agent, const QString& from, const std::filesystem::path& to);

struct ClockOffset {
    double seconds = 0; ///< The host's clock less this machine's.
    double error = 0;
};

ClockOffset measureClock(Agent& agent);

/// This machine's Unix time, in seconds.
double unixTime();

} // namespace paceline
