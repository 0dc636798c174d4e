#include "ui/widgets/host_check.h"

namespace paceline {

void HostCheck::start(const RunConfig& config, bool installPackages, bool profilesLayers) {
    const auto result = std::make_shared<Preflight>();
    const auto work = [this, config, installPackages, profilesLayers, result](DetachedTask::Context& context) {
        const auto ask = [&context](const Question& question) { return context.ask(question); };
        const auto isCancelled = [&context] { return context.cancelled.load(); };
        const auto onActivity = [this, &context](const Message& activity) {
            context.post([this, activity] { Q_EMIT progressed(wording(activity)); });
        };
        *result = Preflight::run(config, {.installPackages = installPackages,
                                          .ask = ask,
                                          .isCancelled = isCancelled,
                                          .onActivity = onActivity,
                                          .profilesLayers = profilesLayers});
    };
    const auto onEnded = [this, result](const std::optional<Message>& failure) {
        if (task_.wasCancelled()) {
            Q_EMIT failed({});
        } else if (failure) {
            Q_EMIT failed(wording(*failure));
        } else {
            Q_EMIT finished(*result);
        }
    };
    task_.start(work, onEnded);
}

} // namespace paceline
