#pragma once

// Lets a command react to Ctrl-C, such as by saving a run, instead of being ended by it.

namespace paceline {

/// From this call on, Ctrl-C is only counted, and doesn't end the program. SIGTERM counts as a first Ctrl-C, but never
/// as a second one.
void catchInterrupts();

/// How often Ctrl-C has been pressed since catchInterrupts(). It may be called on any thread.
int interruptCount();

inline bool wasInterrupted() {
    return interruptCount() > 0;
}

} // namespace paceline
