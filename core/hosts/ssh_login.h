#pragma once

// Logs in to a host with libssh. It never asks the user anything.

#include "core/hosts/access.h"
#include "core/hosts/ssh_options.h"

#include <libssh/libssh.h>
#include <memory>

namespace paceline {

/// The deleter of an SshSession.
struct SessionCloser {
    void operator()(ssh_session session) const {
        ssh_disconnect(session);
        ssh_free(session);
    }
};
using SshSession = std::unique_ptr<ssh_session_struct, SessionCloser>;

/// Connects, checks the host's key against the known_hosts files, and logs in with a key file or with ssh-agent.
/// `target` names the host in messages. Throws a Failure, or Cancelled.
SshSession logIn(const SshOptions& options, const QString& target, const std::atomic<bool>& cancelled);

} // namespace paceline
