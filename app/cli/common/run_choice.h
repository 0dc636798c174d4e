#pragma once

#include "app/cli/common/commands.h"

namespace paceline {

/// The arguments of a command that works on several runs: RUN... and --tag.
class RunChoice {
public:
    explicit RunChoice(Arguments& arguments);

    /// Each once: those named, then those tagged, oldest first. Throws a Failure if there is none.
    [[nodiscard]] std::vector<RunDirectory> runs() const;

private:
    Arguments::Value<QStringList> names_;
    Arguments::Value<QString> tag_;
};

} // namespace paceline
