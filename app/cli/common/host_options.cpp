#include "app/cli/common/host_options.h"

#include "app/cli/common/cli.h"
#include "app/cli/common/login_prompt.h"
#include "app/cli/common/terminal.h"
#include "core/runfile/fields/cluster_names.h"
#include "core/support/wording.h"

namespace paceline {

HostOptions::HostOptions(Arguments& arguments)
    : sshTarget_(
          arguments.optional("--host", Cli::tr("An SSH alias or user@host:port, in place of this machine"), "HOST")),
      sshConfig_(
          arguments.optional("--ssh-config", Cli::tr("A file to use in place of your own SSH configuration"), "FILE")),
      workdir_(arguments.optional("--workdir", Cli::tr("Paceline's folder on the host, if it is not the default one"),
                                  "FOLDER")) {}

int HostOptions::runOnHost(const std::function<void(const HostSpec&, const Access&)>& work) const {
    const HostSpec host{.ssh = *sshTarget_, .workdir = *workdir_};
    if (host.isRemote()) {
        SshTarget::parse(host.ssh); // It throws for a malformed target, which main() reports as bad input.
    }
    try {
        const std::atomic<bool> neverCancelled = false;
        work(host, {.cancelled = neverCancelled, .sshConfig = *sshConfig_, .ask = askUser});
    } catch (const Failure& failure) {
        printError(wording(failure.reason()));
        const std::string& code = failure.reason().code;
        const bool isMistypedName = code == "no_such_entry" || code == "no_workdir";
        return isMistypedName ? exitBadInput : exitFailed;
    }
    return exitDone;
}

} // namespace paceline
