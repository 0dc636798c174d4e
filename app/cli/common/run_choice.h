#pragma once

#include "app/cli/common/arguments.h"
#include "core/runs/directory/run_directory.h"

#include <vector>

namespace paceline {

/// The arguments RUN... and --tag, with which the user chooses the runs for a command that works on several.
class RunChoice {
public:
    explicit RunChoice(Arguments& arguments);

    /// Returns the runs that were named, and then the runs with the tag, oldest first. No run is listed twice. Throws a
    /// Failure if a name or the tag matches no run, or if neither was given.
    [[nodiscard]] std::vector<RunDirectory> runs() const;

private:
    Arguments::Value<QStringList> names_;
    Arguments::Value<QString> tag_;
};

} // namespace paceline
