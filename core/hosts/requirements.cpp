#include "core/hosts/requirements.h"

#include <QRegularExpression>

namespace paceline {
namespace {

// The lower bounds are the releases in packaging/requirements-trainers.txt, with which the workload is tested.
constexpr const char* transformersRequirement = "transformers>=5.27";
constexpr const char* peftRequirement = "peft>=0.22";
constexpr const char* datasetsRequirement = "datasets>=5.2";

} // namespace

QStringList requirementsOf(const Settings& settings) {
    QStringList requirements;
    if (settings.workloadTraits().hasPretrainedModel) {
        requirements = {transformersRequirement, peftRequirement, datasetsRequirement};
    }
    return requirements + settings.workload.runtime.requirements;
}

QStringList previewRequirementsOf(const Settings& settings) {
    // It matches sentencepiece and tiktoken>=0.7, but not transformers-stream-generator.
    static const QRegularExpression servesTokenizers(
        R"(\A\s*(transformers|datasets|tokenizers|sentencepiece|tiktoken|protobuf|mistral.common)(?![\w.-]))",
        QRegularExpression::CaseInsensitiveOption);
    // Chat templates need jinja2, which otherwise comes with PyTorch.
    const QStringList own = {transformersRequirement, datasetsRequirement, "jinja2>=3.1"};
    return own + settings.workload.runtime.requirements.filter(servesTokenizers);
}

QStringList downloadRequirements() {
    return {"huggingface_hub>=2.4"}; // That is what the tested transformers asks for.
}

} // namespace paceline
