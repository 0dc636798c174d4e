#include "ui/editor/form/workload_kind.h"

#include "core/runfile/yaml/yaml_edit.h"
#include "core/runfile/yaml/yaml_parser.h"
#include "ui/editor/form/field_row.h"
#include "ui/widgets/parts.h"

namespace paceline {
namespace {

/// These are in the order of WorkloadKind.
QStringList workloadWords() {
    return {"model", "python", "script"};
}

QStringList workloadMarks() {
    return {"workload.model", "workload.runtime.workload_factory", "workload.script"};
}

QString workloadMarkOf(WorkloadKind kind) {
    return workloadMarks()[static_cast<int>(kind)];
}

/// Unlike workloadKind(), this also tells of a kind whose settings are refused.
WorkloadKind kindInText(const RunConfig& config) {
    for (const WorkloadKind kind : {WorkloadKind::Script, WorkloadKind::Python}) {
        if (config.root.find(splitKey(workloadMarkOf(kind))) != nullptr) {
            return kind;
        }
    }
    return WorkloadKind::Model;
}

bool belongsToKind(const Field& field, WorkloadKind kind) {
    for (const QString& mark : workloadMarks()) {
        if (field.key.startsWith(mark)) {
            return mark == workloadMarkOf(kind);
        }
    }
    return field.serves(kind);
}

QString withStartingWorkload(const QString& text, WorkloadKind kind) {
    if (kind != WorkloadKind::Model) {
        return kind == WorkloadKind::Python
                   ? withValue(text, splitKey(workloadMarkOf(kind)), YamlNode::scalar("my_model:Workload"))
                   : withValue(text, {"workload", "script", "path"}, YamlNode::scalar("train.py"));
    }
    const YamlNode layers = parseYaml("[{type: flatten}, {type: linear, out_features: 10}]").root;
    return withValue(withValue(text, splitKey("workload.model.layers[0]"), layers.children[0]),
                     splitKey("workload.model.layers[1]"), layers.children[1]);
}

} // namespace

bool isOffered(const Field& field, const RunConfig& config) {
    const WorkloadKind kind = kindInText(config);
    Field whateverTheKind = field;
    return belongsToKind(field, kind) && hasUse(whateverTheKind.forOnly({}), config.settings);
}

WorkloadKindRow::WorkloadKindRow(RunDocument& document)
    : document_(document), kinds_(new OneOfInput), note_(makeFormNote("workload.help")) {
    const QStringList texts = {tr("Layers"), tr("Python code"), tr("torchrun script")};
    for (qsizetype index = 0; index < texts.size(); ++index) {
        kinds_->add(workloadWords()[index], texts[index]);
    }
    QLabel* label = makeLabel(tr("What to train"));
    kinds_->setObjectName("workload");
    QGridLayout* grid = makeChoiceGrid(this, label, kinds_);
    grid->addWidget(note_, 1, 1);
    connect(kinds_, &OneOfInput::chosen, this,
            [this](const QString& word) { choose(static_cast<WorkloadKind>(workloadWords().indexOf(word))); });
}

void WorkloadKindRow::refresh() {
    const RunConfig& config = document_.config();
    if (std::exchange(path_, config.path) != config.path) {
        setAside_.clear();
    }
    const auto kind = static_cast<int>(kindInText(config));
    const QStringList notes = {tr("A model of built-in layers, on data files. No code is needed"),
                               tr("Your model, data set and loss; Paceline runs the loop and the averaging"),
                               tr("Your program, run unchanged. Paceline launches and watches it")};
    const auto problem = std::ranges::find(config.problems, QString("workload"), &Problem::key);
    kinds_->display(problem == config.problems.end() ? workloadWords()[kind] : QString());
    showProblem(problem != config.problems.end() ? std::optional(*problem) : std::nullopt, notes[kind], note_, kinds_);
}

void WorkloadKindRow::choose(WorkloadKind kind) {
    Q_EMIT document_.settling();
    document_.check();
    const WorkloadKind left = kindInText(document_.config());
    document_.edit([&](const QString& text) {
        if (text != lastResult_) {
            textAsLeft_.clear();
        }
        const QString remembered = textAsLeft_.value(kind);
        const QString made = withKind(text, kind);
        if (left != kind) {
            textAsLeft_[left] = text;
        }
        lastResult_ = remembered.isEmpty() ? made : remembered;
        return lastResult_;
    });
    refresh();
}

QString WorkloadKindRow::withKind(QString text, WorkloadKind kind) {
    const YamlNode root = parseYaml(text).root;
    QStringList unused;
    for (const Field& field : fieldTable()) {
        const KeyPath path = splitKey(field.key);
        const YamlNode* given = field.key.startsWith("workload.") ? root.find(path) : nullptr;
        if (given != nullptr && !belongsToKind(field, kind)) {
            setAside_[field.key] = *given;
            unused << field.key;
        } else if (given == nullptr && belongsToKind(field, kind) && setAside_.contains(field.key)) {
            const YamlNode value = setAside_.take(field.key);
            // Layers get a line each.
            for (size_t index = 0; field.type == FieldType::Layers && index < value.children.size(); ++index) {
                text = withValue(text, KeyPath(path) << QString::number(index), value.children[index]);
            }
            text = withValue(text, path, value);
        }
    }
    if (parseYaml(text).root.find(splitKey(workloadMarkOf(kind))) == nullptr) {
        text = withStartingWorkload(text, kind);
    }
    // Last, so that `workload` is never empty, and keeps its place.
    for (const QString& key : unused + workloadMarks()) {
        text = key == workloadMarkOf(kind) ? text : withoutValue(text, splitKey(key));
    }
    return text;
}

} // namespace paceline
