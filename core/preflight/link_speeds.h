#pragma once

#include "core/hosts/agent.h"

namespace paceline {

struct LinkEnd {
    QJsonObject entry; ///< The host's settings.
    Access access;
};

struct LinkSpeed {
    qsizetype from = 0;
    qsizetype to = 0;
    std::optional<double> bytesPerSecond = {};
    Message failure = {}; ///< If there is no speed.
};

/// Times every ordered pair, one at a time, over the addresses that a launch would try. A host that fails costs only
/// its own links. Blocks; throws Cancelled.
void measureLinkSpeeds(const std::vector<LinkEnd>& ends, const std::function<void(const LinkSpeed&)>& onSpeed);

} // namespace paceline
