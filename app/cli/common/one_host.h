#pragma once

#include "app/cli/common/commands.h"
#include "core/hosts/access.h"

namespace paceline {

/// The options of a command that works on one host, with no run file.
class OneHost {
public:
    explicit OneHost(Arguments& arguments);

    /// Calls `work` with the host's settings, and reports its Failure. Returns the exit status.
    int with(const std::function<void(QJsonObject entry, const Access&)>& work) const;

private:
    Arguments::Value<QString> host_;
    Arguments::Value<QString> config_;
    Arguments::Value<QString> workdir_;
};

} // namespace paceline
