#pragma once

// Parses the JSON text of a journal's event into its struct.
//
// Text that is damaged, or of a type that this release doesn't know, gives an event whose body is UnknownEvent.

#include "core/contract/host_events.h"
#include "core/contract/rank_events.h"
#include "core/contract/supervisor_events.h"

#include <string_view>

namespace paceline {

SupervisorEvent parseSupervisorEvent(std::string_view text);
HostEvent parseHostEvent(std::string_view text);
RankEvent parseRankEvent(std::string_view text);

} // namespace paceline
