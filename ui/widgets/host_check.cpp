#include "ui/widgets/host_check.h"

#include "ui/widgets/question_dialog.h"

#include <future>

namespace paceline {

HostCheck::~HostCheck() {
    cancelled_ = true;
}

void HostCheck::start(const RunConfig& config, bool installPackages, bool survey) {
    running_ = true;
    cancelled_ = false;
    const Preflight::Options options{installPackages, [this](const Question& question) { return ask(question); },
                                     [this] { return cancelled_.load(); },
                                     [this](const Message& text) {
                                         QMetaObject::invokeMethod(this,
                                                                   [this, text] { Q_EMIT progressed(wording(text)); });
                                     },
                                     survey};
    background_.run([config, options] { return Preflight::run(config, options); },
                    [this](const Preflight& result) {
                        running_ = false;
                        Q_EMIT finished(result);
                    },
                    [this](const Message& reason) {
                        running_ = false;
                        Q_EMIT failed(cancelled_ ? QString() : wording(reason));
                    });
}

void HostCheck::cancel() {
    cancelled_ = true;
    delete dialog_;
}

std::optional<QString> HostCheck::ask(const Question& question) {
    const auto promise = std::make_shared<std::promise<std::optional<QString>>>();
    std::future<std::optional<QString>> answer = promise->get_future();
    QMetaObject::invokeMethod(this, [this, question, promise] {
        if (!cancelled_) {
            dialog_ =
                new QuestionDialog(window_, question, [promise](const auto& given) { promise->set_value(given); });
        }
    });
    while (answer.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
        if (cancelled_) {
            return std::nullopt;
        }
    }
    return answer.get();
}

} // namespace paceline
