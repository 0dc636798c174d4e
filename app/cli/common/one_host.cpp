#include "app/cli/common/one_host.h"

#include "app/cli/common/prompt.h"
#include "core/runfile/fields/cluster_names.h"
#include "core/support/wording.h"

namespace paceline {

OneHost::OneHost(Arguments& arguments)
    : host_(arguments.optional("--host", Cli::tr("An SSH alias or user@host:port, in place of this machine"), "HOST")),
      config_(
          arguments.optional("--ssh-config", Cli::tr("A file to use in place of your own SSH configuration"), "FILE")),
      workdir_(
          arguments.optional("--workdir", Cli::tr("Paceline's folder there, if it is not the usual one"), "FOLDER")) {}

int OneHost::with(const std::function<void(QJsonObject, const Access&)>& work) const {
    QJsonObject entry;
    if (!host_->isEmpty()) {
        SshTarget::parse(*host_);
        entry["ssh"] = *host_;
    }
    if (!workdir_->isEmpty()) {
        entry["workdir"] = *workdir_;
    }
    try {
        const std::atomic<bool> cancelled = false;
        work(entry, {cancelled, *config_, askUser});
    } catch (const Failure& failure) {
        printError(wording(failure.reason()));
        return failure.reason().code == "no_such_entry" || failure.reason().code == "no_workdir" ? exitBadInput
                                                                                                 : exitFailed;
    }
    return exitDone;
}

} // namespace paceline
