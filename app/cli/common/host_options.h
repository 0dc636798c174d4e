#pragma once

#include "app/cli/common/arguments.h"
#include "core/contract/host_spec.h"
#include "core/hosts/access.h"

namespace paceline {

/// The options --host, --ssh-config and --workdir, for a command that works on one host without a run file. If --host
/// isn't given, the command works on this machine.
class HostOptions {
public:
    explicit HostOptions(Arguments& arguments);

    /// Calls `work` with the chosen host, and returns the command's exit status. If `work` throws a Failure, its
    /// message is printed.
    int runOnHost(const std::function<void(const HostSpec&, const Access&)>& work) const;

private:
    Arguments::Value<QString> sshTarget_;
    Arguments::Value<QString> sshConfig_;
    Arguments::Value<QString> workdir_;
};

} // namespace paceline
