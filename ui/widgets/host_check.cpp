#include "ui/widgets/host_check.h"

namespace paceline {

void HostCheck::start(const RunConfig& config, bool installPackages, bool survey) {
    const auto result = std::make_shared<Preflight>();
    task_.start(
        [this, config, installPackages, survey, result](DetachedTask::Line& line) {
            const auto report = [this, &line](const Message& text) {
                line.post([this, text] { Q_EMIT progressed(wording(text)); });
            };
            *result = Preflight::run(config, {installPackages, [&](const Question& asked) { return line.ask(asked); },
                                              [&] { return line.cancelled.load(); }, report, survey});
        },
        [this, result](const std::optional<Message>& failure) {
            if (task_.wasCancelled()) {
                Q_EMIT failed({});
            } else if (failure) {
                Q_EMIT failed(wording(*failure));
            } else {
                Q_EMIT finished(*result);
            }
        });
}

} // namespace paceline
