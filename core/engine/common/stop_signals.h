#pragma once

// A rank is asked to save and stop by SIGUSR1 from its host's process manager, or by SIGTERM from anyone.

namespace paceline {

/// Makes SIGTERM count as a request to stop, instead of ending the process. It still ends a workload's forked children.
///
/// The signal gets a handler and is not blocked, because children inherit a blocked signal, and multiprocessing.Pool
/// could then not end its workers.
void catchTermination();

/// Whether either signal has come. The process manager starts ranks with SIGUSR1 blocked, so its request stays pending
/// however early it came.
bool isStopRequested();

} // namespace paceline
