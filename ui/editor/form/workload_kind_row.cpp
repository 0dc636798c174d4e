#include "ui/editor/form/workload_kind_row.h"

#include "core/runfile/yaml/yaml_edit.h"
#include "core/runfile/yaml/yaml_parser.h"
#include "ui/editor/form/field_row.h"
#include "ui/editor/form/form_notes.h"
#include "ui/editor/form/workload_kind.h"
#include "ui/widgets/parts.h"

namespace paceline {
namespace {

/// The words of the buttons, in the order of WorkloadKind.
const QStringList workloadKindWords = {"model", "python", "script", "fine_tune"};

/// Writes the layers one by one, which gives each its own line.
QString withLayersOnOwnLines(QString text, const YamlNode& layers) {
    for (size_t index = 0; index < layers.children.size(); ++index) {
        text = withValue(text, {"workload", "model", "layers", QString::number(index)}, layers.children[index]);
    }
    return text;
}

/// Adds a minimal workload of this kind, for the user to edit.
QString withStarterWorkload(const QString& text, WorkloadKind kind) {
    switch (kind) {
    case WorkloadKind::Model:
        return withLayersOnOwnLines(text, parseYaml("[{type: flatten}, {type: linear, out_features: 10}]").root);
    case WorkloadKind::Python:
        return withValue(text, {"workload", "runtime", "workload_factory"}, YamlNode::scalar("my_model:Workload"));
    case WorkloadKind::FineTune:
        return withValue(text, {"workload", "fine_tune", "model"},
                         YamlNode::scalar("HuggingFaceTB/SmolLM2-135M-Instruct"));
    case WorkloadKind::Script:
        return withValue(text, {"workload", "script", "path"}, YamlNode::scalar("train.py"));
    }
    return text;
}

} // namespace

WorkloadKindRow::WorkloadKindRow(RunDocument& document)
    : document_(document), kindInput_(new OneOfInput), note_(makeFormNote("workload.help")) {
    const QStringList captions = {tr("Layers"), tr("Python code"), tr("torchrun script"), tr("Pretrained model")};
    using enum WorkloadKind;
    for (const WorkloadKind kind : {Model, FineTune, Python, Script}) {
        const auto index = static_cast<qsizetype>(kind);
        kindInput_->addSegment(workloadKindWords[index], captions[index]);
    }
    kindInput_->setObjectName("workload");
    QGridLayout* grid = makeChoiceGrid(this, makeLabel(tr("What to train")), kindInput_);
    grid->addWidget(note_, 1, 1);
    connect(kindInput_, &OneOfInput::chosen, this,
            [this](const QString& word) { switchTo(static_cast<WorkloadKind>(workloadKindWords.indexOf(word))); });
}

void WorkloadKindRow::refresh() {
    const RunConfig& config = document_.config();
    if (filePath_ != config.path) {
        filePath_ = config.path;
        removedSettings_.clear();
    }
    const QStringList helpByKind = {tr("A model of built-in layers, on data files. No code is needed"),
                                    tr("Your model, data set and loss; Paceline runs the loop and the averaging"),
                                    tr("Your program, run unchanged. Paceline launches and watches it"),
                                    tr("Fine-tunes a Hugging Face model on your records. No code is needed")};
    const auto kindIndex = static_cast<int>(workloadKindInText(config));
    const std::optional<Problem> problem = problemExactlyAt(config.problems, "workload");
    kindInput_->display(problem ? QString() : workloadKindWords[kindIndex]);
    showProblemOrHelp(problem, helpByKind[kindIndex], note_, kindInput_);
}

void WorkloadKindRow::switchTo(WorkloadKind kind) {
    Q_EMIT document_.commitRequested();
    document_.check();
    const WorkloadKind previousKind = workloadKindInText(document_.config());
    document_.edit([&](const QString& text) {
        if (text != textAfterLastSwitch_) {
            textByKind_.clear();
        }
        const QString rememberedText = textByKind_.value(kind);
        // The conversion runs even if there is a remembered text, to keep `removedSettings_` up to date.
        const QString convertedText = convertText(text, kind);
        if (previousKind != kind) {
            textByKind_[previousKind] = text;
        }
        textAfterLastSwitch_ = rememberedText.isEmpty() ? convertedText : rememberedText;
        return textAfterLastSwitch_;
    });
    refresh();
}

QString WorkloadKindRow::convertText(QString text, WorkloadKind kind) {
    const YamlNode root = parseYaml(text).root;
    QStringList keysToRemove;
    for (const Field& field : fieldTable()) {
        if (!field.key.startsWith("workload.")) {
            continue;
        }
        const KeyPath path = splitKey(field.key);
        const YamlNode* node = root.find(path);
        const bool isWanted = belongsToWorkload(field, kind);
        if (node != nullptr && !isWanted) {
            removedSettings_[field.key] = *node;
            keysToRemove << field.key;
        } else if (node == nullptr && isWanted && removedSettings_.contains(field.key)) {
            const YamlNode value = removedSettings_.take(field.key);
            if (field.type == FieldType::Layers) {
                text = withLayersOnOwnLines(text, value);
            }
            text = withValue(text, path, value);
        }
    }
    if (parseYaml(text).root.find(splitKey(workloadSelectorKey(kind))) == nullptr) {
        text = withStarterWorkload(text, kind);
    }
    for (const WorkloadKind otherKind : allWorkloadKinds) {
        if (otherKind != kind) {
            keysToRemove << workloadSelectorKey(otherKind);
        }
    }
    // The removals come last, so that `workload` is never empty, and keeps its place in the file.
    for (const QString& key : keysToRemove) {
        text = withoutValue(text, splitKey(key));
    }
    return text;
}

} // namespace paceline
