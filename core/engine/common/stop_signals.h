#pragma once

// How a rank learns that it should save and stop: by SIGUSR1 from its keeper, or by SIGTERM from anyone.

namespace paceline {

/// From now on SIGTERM is noted, and doesn't end the process. It still ends the children that a workload forks.
void catchTermination();

/// The keeper starts ranks with SIGUSR1 blocked, so its request stays pending however early it came.
bool isStopRequested();

} // namespace paceline
