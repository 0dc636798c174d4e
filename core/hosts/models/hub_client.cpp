#include "core/hosts/models/hub_client.h"

#include "core/support/files.h"
#include "core/support/number_text.h"

#include <QDir>
#include <QFile>

#include <algorithm>

namespace paceline {
namespace {

/// The token that `hf auth login` has stored, in the place that huggingface_hub documents.
QString storedHubToken() {
    constexpr qint64 maxTokenBytes = 16 << 10;
    const QString cache = qEnvironmentVariable("XDG_CACHE_HOME", "~/.cache");
    const QString home = qEnvironmentVariable("HF_HOME", cache + "/huggingface");
    QFile file(resolvePath(qEnvironmentVariable("HF_TOKEN_PATH", home + "/token"), QDir::currentPath()));
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.read(maxTokenBytes)).trimmed() : QString();
}

/// Which hub this machine uses, and with which token.
Environment hubLogin() {
    const QString token = qEnvironmentVariable(hubTokenVariable).trimmed();
    Environment login = {{hubEndpointVariable, qEnvironmentVariable(hubEndpointVariable)},
                         {hubTokenVariable, token.isEmpty() ? storedHubToken() : token}};
    std::erase_if(login, [](const auto& entry) { return entry.second.isEmpty(); });
    return login;
}

/// Whether another machine, with its own network and login, may get another answer.
bool isRefusalByHub(const Message& reason) {
    constexpr std::array codes{"hub_unreachable", "hub_refused", "model_gated", "model_not_found",
                               "revision_not_found"};
    return std::ranges::find(codes, reason.code) != codes.end();
}

/// The percentage is rounded down to fives, since each change of the text is journalled.
Message downloadProgressText(const QString& model, const AgentProgress& progress) {
    constexpr qint64 steps = 20;
    const qint64 totalBytes = progress.totalBytes.value_or(0);
    const qint64 stepsDone = progress.doneBytes.value_or(0) * steps / std::max<qint64>(1, totalBytes);
    return message("downloading_model", "Downloading %1, %2: %3%")
        .arg(model)
        .arg(bytesText(static_cast<double>(totalBytes)))
        .arg(std::min(stepsDone, steps) * 100 / steps);
}

} // namespace

ModelQuery modelQueryOf(const FineTuneSettings& settings, ModelPart part) {
    return {.model = settings.model, .revision = settings.revision, .part = part, .withCode = settings.trustRemoteCode};
}

HubClient::HubClient(Agent& agent, Interpreter interpreter, bool isRemote, OnActivity onActivity)
    : agent_(agent), interpreter_(std::move(interpreter)), isRemote_(isRemote), onActivity_(std::move(onActivity)) {}

std::optional<ModelFiles> HubClient::download(const ModelQuery& query) {
    if (!refusal_.code.empty()) {
        return std::nullopt;
    }
    onActivity_(message("asking_hub", "Asking the Hugging Face Hub for %1").arg(query.model));
    const DownloadModelRequest request{
        .interpreter = interpreter_, .query = query, .login = isRemote_ ? hubLogin() : Environment()};
    try {
        return agent_.call(
            request, [&](const AgentProgress& progress) { onActivity_(downloadProgressText(query.model, progress)); });
    } catch (const Failure& failure) {
        if (!isRefusalByHub(failure.reason())) {
            throw;
        }
        refusal_ = failure.reason();
        return std::nullopt;
    }
}

std::optional<ModelFiles> HubClient::findInCache(const ModelQuery& query) {
    try {
        return agent_.call(DownloadModelRequest{.interpreter = interpreter_, .query = query, .usesOnlyCache = true});
    } catch (const Failure& failure) {
        if (failure.reason().code != "model_not_cached") {
            throw;
        }
        return std::nullopt;
    }
}

std::optional<ModelFiles> HubClient::downloadOrFindInCache(const ModelQuery& query) {
    const std::optional<ModelFiles> downloaded = download(query);
    return downloaded ? downloaded : findInCache(query);
}

} // namespace paceline
