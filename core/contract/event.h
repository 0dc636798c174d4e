#pragma once

#include "core/base/fields.h"

namespace paceline {

/// Stands for an event whose `type` this release doesn't know. Readers skip it.
struct UnknownEvent {};

/// One event of a journal: its time, and one of the `Bodies`, which its JSON's `type` chooses.
template <typename... Bodies>
struct Event {
    double seconds = 0; ///< On the run's clock, which all hosts share.
    std::variant<UnknownEvent, Bodies...> body = {};

    /// Null if the event is of another type.
    template <typename Body>
    [[nodiscard]] const Body* as() const {
        return std::get_if<Body>(&body);
    }
};

} // namespace paceline
