#pragma once

#include "core/hosts/access.h"
#include "core/hosts/ssh_options.h"

#include <libssh/libssh.h>
#include <memory>

namespace paceline {

struct SessionCloser {
    void operator()(ssh_session session) const {
        ssh_disconnect(session);
        ssh_free(session);
    }
};
using SshSession = std::unique_ptr<ssh_session_struct, SessionCloser>;

/// Connects, checks the host's key against the known ones, and logs in with a key or the agent. Throws a Failure.
SshSession logIn(const SshOptions& options, const QString& target, const std::atomic<bool>& cancelled);

} // namespace paceline
